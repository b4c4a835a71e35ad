// The census above doubling that needs no table.
#include "games/cribbage/census/descent.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <random>

#include "core/errors.hpp"
#include "games/catalog.hpp"
#include "games/cribbage/census/audit.hpp"
#include "games/cribbage/census/fraction.hpp"
#include "games/cribbage/census/linear.hpp"
#include "support/each_simd_target.hpp"
#include "support/memory_run.hpp"
#include "support/watching.hpp"

namespace parlour::cribbage {
namespace {

constexpr std::array roundings{Rounding::down, Rounding::up, Rounding::nearest};

void expect_descent(const Stakes& stakes, int64_t total, int part_games, const Census& expected) {
  testing::on_each_simd_target([&] {
    Census found;
    for (int64_t part = 0; part < 1 << part_games; ++part) {
      found.add_part(descent_census(stakes, total, {part_games, part}, true, never_stop));
    }
    EXPECT_TRUE(found == expected) << fmt::format("{} {} {} {}", stakes.multiplier.text(),
                                                  stakes.rounding_offset(), total, part_games);
  });
}

TEST(RoundedLine, IsExactUpToTheLargestNumbers) {
  std::mt19937_64 random(10);
  const auto of_any_size = [&] {
    const auto number = static_cast<int64_t>(random() >> (1 + random() % 63));
    return random() % 4 == 0 ? largest_int64 - number : number;
  };
  for (int trial = 0; trial < 100'000; ++trial) {
    const int64_t over = std::max<int64_t>(of_any_size(), 1);
    const int64_t times = of_any_size();
    const int64_t x = of_any_size();
    // The exact value is whole, or as little short of that as it can be.
    const int128_t product = int128_t{x} * times;
    const auto plus =
        static_cast<int64_t>((2 * int128_t{over} - product % over - trial % 2) % over);
    const int128_t exact = (product + plus) / over;
    if (exact > largest_int64) continue;
    ASSERT_EQ(RoundedLine(times, plus, over)(x), static_cast<int64_t>(exact));
  }
}

TEST(Descent, MatchesTheRulesWholeAndInParts) {
  const int64_t huge = largest_amount;
  for (const Fraction multiplier :
       {Fraction{201, 100}, Fraction{7, 3}, Fraction{5, 2}, Fraction{31, 4},
        Fraction{2 * huge + 1, huge}, Fraction{largest_int64, 2}}) {
    for (const Rounding rounding : roundings) {
      for (int64_t total = 2; total <= 500; total += total < 100 ? 1 : 39) {
        const Stakes stakes{multiplier, rounding};
        const Census played = play_every_start({stakes, total, true}).value();
        for (const int part_games : {0, 1, 4}) expect_descent(stakes, total, part_games, played);
      }
    }
  }
}

TEST(Descent, MatchesTheTableForRandomStakes) {
  std::mt19937_64 random(11);
  for (int trial = 0; trial < 300; ++trial) {
    const auto denominator = static_cast<int64_t>(2 + random() % (2U << trial % 14));
    const auto above_two = static_cast<int64_t>(1 + random() % 12);
    const Stakes stakes{Fraction::reduced(2 * denominator + above_two, denominator),
                        roundings[trial % 3]};
    const auto total = static_cast<int64_t>(2 + random() % 30'000);
    expect_descent(stakes, total, trial % 4, fraction_census(stakes, total, true, never_stop));
  }
}

// Whole multipliers have a method of their own, which reaches the largest totals.
TEST(Descent, MatchesTheProgressionsUpToTheLargestTotal) {
  for (const int64_t m : {int64_t{100}, int64_t{1001}, int64_t{1} << 31, largest_int64}) {
    for (const int64_t total : {2 * largest_amount, 2 * largest_amount - 1, int64_t{1} << 62,
                                int64_t{999'999'999'999'999'999}, int64_t{1'000'000'000'000}}) {
      expect_descent({{m}}, total, 2, TotalCensus{{{m}}, total, true}.run(never_stop));
    }
  }
}

// A holding below 2^56 has the same winnings under m + 2^-56, rounded down, as under m.
TEST(Descent, MatchesAWholeMultiplierThatRoundsTheSame) {
  constexpr int64_t denominator = int64_t{1} << 56;
  constexpr int64_t total = 4'000'000'000'000'000'000 / 100;
  const Census whole = TotalCensus{{{100}}, total, true}.run(never_stop);
  EXPECT_GT(whole.cleared, 0);
  EXPECT_TRUE((TotalCensus{{{100 * denominator + 1, denominator}}, total, true}.run(never_stop)) ==
              whole);
}

// These need a ratio of two doubles, up to its limit. A total that 101 divides has cycles.
TEST(Descent, MatchesAWholeMultiplierWhereOneDoubleIsNotExact) {
  constexpr Fraction just_above_100{100 * (int64_t{1} << 45) + 1, int64_t{1} << 45};
  for (const int64_t total : {int64_t{10'100'000'000}, int64_t{40'400'000'000'000},
                              int64_t{45'035'996'273'702}, int64_t{45'035'996'273'704}}) {
    const Census whole = TotalCensus{{{100}}, total, true}.run(never_stop);
    expect_descent({just_above_100}, total, 0, whole);
  }
}

TEST(Descent, GivesTheKnownCensusOfFiveHalves) {
  const Census found = TotalCensus{{{5, 2}}, 1'000'000'000}.run(never_stop);
  EXPECT_TRUE(found == (Census{1022, 0, 79, 0}));
}

TEST(Descent, CanBeStoppedAtAnySize) {
  testing::Watching stop(1);
  for (const Fraction multiplier :
       {Fraction{5, 2}, Fraction{2 * largest_amount + 1, largest_amount}}) {
    EXPECT_THROW((TotalCensus{{multiplier}, 2 * largest_amount - 1}.run(stop)), Failure);
  }
}

TEST(Descent, TakesLittleMemoryAndIsCutOnlyPastTheReleasedLimit) {
  const auto blocks_for = [](std::string_view total) {
    const Sweep sweep = testing::sweep_of(
        census_study(), fmt::format("multiplier = 2.5\nrounding = 'up'\ntotal = {}", total));
    const std::unique_ptr<Plan> plan = census_study().plan(sweep);
    EXPECT_LT(plan->memory().block, 20e6);
    return plan->blocks();
  };
  EXPECT_EQ(blocks_for("1e11"), 1);
  EXPECT_EQ(blocks_for("100_000_000_001"), 16);
  EXPECT_EQ(blocks_for("9e18"), 1 << 24);
}

}  // namespace
}  // namespace parlour::cribbage
