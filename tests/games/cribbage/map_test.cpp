#include <fmt/format.h>
#include <gtest/gtest.h>

#include <bit>
#include <numeric>

#include "core/errors.hpp"
#include "games/catalog.hpp"
#include "games/cribbage/known_starts.hpp"
#include "games/cribbage/order.hpp"
#include "games/cribbage/parameters.hpp"
#include "games/cribbage/solver/lane_stakes.hpp"
#include "support/each_simd_target.hpp"
#include "support/memory_run.hpp"

namespace parlour::cribbage {
namespace {

using testing::MemoryRun;

constexpr std::string_view all_roundings = "rounding = ['down', 'up', 'nearest']\n";

std::vector<Fate> literal_fates(const Sweep& sweep) {
  const Axis& a = sweep.axis(keys::a);
  const Axis& b = sweep.axis(keys::b);
  std::vector<Fate> fates;
  while (std::ssize(fates) < sweep.points()) {
    const Stakes stakes = stakes_at(sweep, std::ssize(fates));
    const int64_t limit =
        stakes.multiplier.is_whole() ? unlimited_games : sweep.setting(keys::max_games);
    for (int64_t i = 0; i < a.size(); ++i) {
      for (int64_t j = 0; j < b.size(); ++j) {
        fates.push_back(play(a.whole(i), b.whole(j), stakes, limit));
      }
    }
  }
  return fates;
}

void expect_fates(const MemoryRun& run, const std::vector<Fate>& fates) {
  const Sweep& sweep = run.sweep();
  const auto expect_dataset = [&](std::string_view name, int64_t (*of)(const Fate&)) {
    if (!sweep.stores(name)) return;
    const std::vector<int64_t> values = run.wholes(name);
    for (int64_t i = 0; i < std::ssize(fates); ++i) {
      if (values[i] != of(fates[i])) {
        FAIL() << sweep.point_text(i) << ": " << name << " " << values[i] << ", not " << fates[i];
      }
    }
  };
  expect_dataset("outcome", [](const Fate& fate) { return static_cast<int64_t>(fate.outcome); });
  expect_dataset("games", [](const Fate& fate) { return fate.games; });
  expect_dataset("period", [](const Fate& fate) { return fate.period; });

  const int64_t height = sweep.axis(keys::a).size();
  const int64_t width = sweep.axis(keys::b).size();
  const int64_t a_bins = std::min(sweep.setting(keys::bins), height);
  const int64_t b_bins = std::min(sweep.setting(keys::bins), width);
  std::vector counts(outcome_names.size(), std::vector<int64_t>(run.size("bust")));
  for (int64_t i = 0; i < std::ssize(fates); ++i) {
    const int64_t row = i / width / height * a_bins + i / width % height * a_bins / height;
    ++counts[index_of(fates[i].outcome)][row * b_bins + i % width * b_bins / width];
  }
  for (size_t outcome = 0; outcome < counts.size(); ++outcome) {
    EXPECT_EQ(run.wholes(outcome_names[outcome]), counts[outcome]) << outcome_names[outcome];
  }
}

// What is stored picks the method, so each choice is tried.
void expect_the_literal_rules(const std::string& keys) {
  SCOPED_TRACE(keys);
  const std::vector<Fate> fates = literal_fates(testing::sweep_of(map_study(), keys));
  testing::on_each_simd_target([&] { expect_fates(MemoryRun(map_study(), keys), fates); });
  for (const std::string_view store : {"[]", "['games']", "['period', 'outcome']"}) {
    expect_fates(MemoryRun(map_study(), fmt::format("{}\nstore = {}", keys, store)), fates);
  }
}

std::string range(std::string_view name, int64_t from, int64_t count, int64_t step = 1) {
  return fmt::format("{} = {{ from = {}, to = {}, step = {} }}\n", name, from,
                     from + (count - 1) * step, step);
}

std::string stakes(std::string_view multipliers) {
  return fmt::format("multiplier = {}\n{}", multipliers, all_roundings);
}

TEST(Map, GivesTheKnownFates) {
  for (const KnownStart& known : known_starts) {
    const MemoryRun run(
        map_study(), fmt::format("multiplier = '{}'\n{}a = {}\nb = {}",
                                 known.stakes.multiplier.text(), all_roundings, known.a, known.b));
    const auto at = static_cast<int64_t>(known.stakes.rounding);
    EXPECT_EQ((Fate{static_cast<Outcome>(run.whole("outcome", at)), run.whole("games", at),
                    run.whole("period", at)}),
              known.fate);
  }
}

TEST(Map, SquaresFromZeroMatchTheRules) {
  expect_the_literal_rules(
      stakes("[2, 3, 4, 1000, '3/2', '5/2', '11/10', '19/10', '15/7', '10/3']") +
      range("a", 0, 45) + range("b", 0, 70) + "bins = 7");
}

TEST(Map, LongRowsMatchTheRulesAcrossTiles) {
  expect_the_literal_rules("multiplier = [3, 5]\na = [16493, 2000]\n" + range("b", 1, 140'000) +
                           "bins = 1000");
  expect_the_literal_rules(stakes("['5/2', '22/7']") + range("a", 3000, 2) + range("b", 0, 15'000));
  expect_the_literal_rules("a = [315, 96]\n" + range("b", 1, 2000) + "bins = 2000");
}

TEST(Map, ThinStridedFallingAndListedAxesMatchTheRules) {
  const std::string some = "multiplier = [2, 3, '5/2', '3/2']\nrounding = 'up'\nbins = 3\n";
  expect_the_literal_rules(some + range("a", 0, 500) + "b = 45");
  expect_the_literal_rules(some + range("a", 5, 100, 7) + range("b", 2, 3));
  expect_the_literal_rules(some + range("a", 3, 10, 11) + range("b", 1, 90, 6));
  expect_the_literal_rules(some + range("a", 200, 200, -1) + "b = [9, 0, 27, 28]");
  expect_the_literal_rules(some + "a = [24, 1, 300]\n" + range("b", 199, 200, -1));
  expect_the_literal_rules(stakes("[3, '5/2', '7/3']") +
                           "a = { from = 1, to = 1e18, count = 60, scale = 'log' }\n"
                           "b = { from = 1, to = 1e7, count = 50, scale = 'log' }");
}

TEST(Map, ManyTinyPointsMatchTheRules) {
  expect_the_literal_rules(stakes("{ from = 1.002, to = 4, step = 0.002 }") +
                           "a = 100\nb = [171, 3]\nmax_games = 40");
}

TEST(Map, EverySmallLimitLeavesTheSameStartsUndecidedAsTheRules) {
  for (const int limit : {1, 2, 3, 7, 8, 9, 16, 17, 33}) {
    expect_the_literal_rules(
        "multiplier = [2, 3, '7/4', '9/4', '1750000000000000001/10^18']\n"
        "rounding = 'nearest'\n" +
        range("a", 1, 8, 23) + range("b", 1, 120) + fmt::format("max_games = {}", limit));
  }
}

// The lanes change type where total / 2 * numerator passes 2^21 and 2^50.
TEST(Map, MatchesTheRulesOnBothSidesOfEachLaneTypesLimit) {
  for (const int bits : {21, 50}) {
    for (const auto& [multiplier, numerator] :
         {std::pair{"3", 3}, {"'5/3'", 5}, {"'15/7'", 15}, {"'1999/1001'", 1999}}) {
      const int64_t edge = (int64_t{1} << bits) / numerator;
      for (const int64_t a : {edge - 45, edge + 1, 16 * edge}) {
        expect_the_literal_rules(stakes(multiplier) + range("a", a, 1) + range("b", a, 40) +
                                 "max_games = 150");
      }
    }
  }
}

// Integer lanes check each quotient once total / 2 * denominator passes 2^64.
TEST(Map, MatchesTheRulesOnBothSidesOfTheCheckedQuotient) {
  for (const int64_t denominator : {7, 1001, 1'000'000'007}) {
    const auto edge = static_cast<int64_t>(UINT64_MAX / denominator);
    for (const int64_t a : {edge - 45, edge + 1}) {
      expect_the_literal_rules(stakes(fmt::format("['{0}/{2}', '{1}/{2}']", 2 * denominator - 1,
                                                  2 * denominator + 1, denominator)) +
                               range("a", a, 1) + range("b", a, 40) + "max_games = 150");
    }
  }
}

TEST(Map, MatchesTheRulesAtTheLargestAmountsAndMultipliers) {
  const std::string some =
      stakes(
          "[3, 7, '2^63-1', '3/2', '5/2', '9223372036854775807/9223372036854775806', "
          "'9223372036854775807/4611686018427387904', '9223372036854775807/4611686018427387903', "
          "'9223372036854775807/2']") +
      "max_games = 100\n";
  const std::string top = range("b", largest_amount - 39, 40);
  expect_the_literal_rules(some + top +
                           fmt::format("a = [0, 1, 2, {}, {}, {}]", largest_amount / 3,
                                       largest_amount / 2, largest_amount));
  expect_the_literal_rules(some + "a = [1, 2, '2^61', '3^38']\n" +
                           range("b", 1, 64, largest_amount / 64));
}

TEST(Map, RandomWindowsMatchTheRules) {
  uint64_t draws = 0;
  const auto below = [&](int64_t count) { return static_cast<int64_t>(mix(++draws) % count); };
  const auto of_any_size = [&](int bits) { return 1 + below(int64_t{2} << below(bits)); };
  for (int trial = 0; trial < 150; ++trial) {
    const int64_t denominator = trial % 3 == 0 ? 1 : of_any_size(trial % 2 == 0 ? 4 : 55);
    const int64_t numerator = (denominator == 1 ? 3 : denominator + 1) + below(3 * denominator);
    if (numerator == 2 * denominator) continue;
    const int64_t a = of_any_size(58);
    // A row that crosses the edge of the first gap, or a strided one that crosses many.
    const auto edge = static_cast<int64_t>(int128_t{a} * (numerator - denominator) / denominator);
    const std::string b = trial % 5 < 2 ? range("b", std::max<int64_t>(edge - 100, 0), 200)
                                        : range("b", below(a), 200, a / 50 + 1);
    expect_the_literal_rules(stakes(fmt::format("'{}/{}'", numerator, denominator)) +
                             range("a", a, 1) + b + "max_games = 50");
  }
}

// Rows long enough for patterns of gaps, on both sides of each lane type's limit and far past them.
TEST(Map, LongRowsOfEverySizeMatchTheRules) {
  for (const int bits : {12, 19, 20, 30, 45, 47, 49, 53, 61}) {
    const int64_t a = (int64_t{1} << bits) / 3;
    const std::string some =
        "multiplier = [3, 4, '5/2', '21/10', 2.7182818284590452]\nrounding = 'nearest'\n"
        "max_games = 90\n" +
        range("a", a, 1);
    expect_the_literal_rules(some + range("b", 0, 1200, a / 300));
    // Under tripling, the share 3/4 cycles and the share 2/3 is cleared.
    expect_the_literal_rules(some + range("b", 3 * a - 150, 300));
    expect_the_literal_rules(some + range("b", 2 * a - 150 * (a >> 10), 300, a >> 10));
  }
}

TEST(Map, ShortenedStakesGiveTheSameWinnings) {
  uint64_t draws = 0;
  const auto below = [&](int64_t count) { return static_cast<int64_t>(mix(++draws) % count); };
  for (int trial = 0; trial < 3000; ++trial) {
    // Half are very close to a simple fraction.
    const int64_t scale = 1 + below(int64_t{2} << below(55));
    const int64_t simple = 1 + below(12);
    const int64_t nudge = trial % 2 == 0 ? below(3) - 1 : below(scale);
    const Stakes stakes{Fraction::reduced((simple + 2 + below(20)) * scale + nudge, simple * scale),
                        static_cast<Rounding>(trial % 3)};
    const int64_t total = below(200);
    const Stakes alike = shortened(stakes, total);
    ASSERT_LE(alike.multiplier.denominator, std::max<int64_t>(2 * total, 2));
    ASSERT_EQ(alike.multiplier.is_whole(), stakes.multiplier.is_whole());
    for (int128_t holding = 0; holding <= total / 2; ++holding) {
      ASSERT_TRUE(alike.grown(holding) == stakes.grown(holding)) << stakes.multiplier.text();
    }
  }
}

TEST(Map, DoublingLinesOfAnyStepAgreeWithTheTheorem) {
  const auto by_the_theorem = [](int64_t a, int64_t b) {
    const auto reduced = static_cast<uint64_t>((a + b) / std::gcd(a, b));
    const int games = std::countr_zero(reduced);
    const auto odd = static_cast<int64_t>(reduced >> games);
    return odd == 1 ? Fate{Outcome::cleared, games}
                    : Fate{Outcome::cycle, games, order_of_two(odd)};
  };
  for (const int64_t first : {int64_t{1}, int64_t{945} << 18, int64_t{945} << 30}) {
    for (const int64_t step : {1, 6, 35, 1 << 16}) {
      const MemoryRun run(map_study(), range("a", first, 7, step) + range("b", first, 260, step));
      std::vector<Fate> fates;
      for (int64_t i = 0; i < run.sweep().points(); ++i) {
        fates.push_back(by_the_theorem(first + i / 260 * step, first + i % 260 * step));
      }
      expect_fates(run, fates);
    }
  }
  expect_the_literal_rules("a = ['2^61', '2^60']\n" + range("b", 0, 256, int64_t{1} << 54));
}

TEST(Map, DoublingSieveAgreesWithSingleStartsNearTheLargestAmount) {
  const std::string a = "a = ['2^61', '3^39', 4611686018427387900]\n";
  const int64_t first = (int64_t{1} << 61) - 3000;
  const MemoryRun sieved(map_study(), a + range("b", first, 5000) + "store = ['outcome', 'games']");
  const MemoryRun single(map_study(), a + range("b", first, 50, 100));
  // The totals 2^62 and 3 * 2^61; 3 divides the last a.
  EXPECT_EQ(sieved.whole("cleared", 0), 2);
  EXPECT_EQ(sieved.whole("outcome", 3000), 1);
  EXPECT_EQ(sieved.whole("outcome", 13004), 1);
  for (int64_t i = 0; i < 150; ++i) {
    EXPECT_EQ(sieved.whole("outcome", 100 * i), single.whole("outcome", i));
    EXPECT_EQ(sieved.whole("games", 100 * i), single.whole("games", i));
  }
}

TEST(Map, DoublingAgreesWithTheTheoremInAndPastItsTable) {
  // The first row is in the table, and the second has a tile that is not.
  for (const int64_t first : {200'000, 2'200'000}) {
    const MemoryRun run(map_study(), "a = 315\n" + range("b", first, 140'000));
    const std::vector<int64_t> periods = run.wholes("period");
    for (int64_t i = 0; i < std::ssize(periods); i += 11) {
      int64_t reduced = (315 + first + i) / std::gcd(315, first + i);
      while (reduced % 2 == 0) reduced /= 2;
      ASSERT_EQ(periods[i], reduced == 1 ? 0 : order_of_two(reduced)) << first + i;
    }
  }
}

TEST(Map, BinScalesHoldEachBinsFirstValue) {
  const MemoryRun run(map_study(), range("a", 10, 10, 10) + "b = [5, 1, 2]\nbins = 4");
  const std::vector<Axis> scales = run.plan().dimensions({});
  EXPECT_EQ(scales[0],
            Axis("a_bin", Kind::whole, {Fraction{10}, Fraction{40}, Fraction{60}, Fraction{90}}));
  EXPECT_EQ(scales[1], Axis("b_bin", Kind::whole, {Fraction{5}, Fraction{1}, Fraction{2}}));
}

TEST(Map, AuditNoticesAWrongValueInEachDataset) {
  const std::string keys = "multiplier = 3\na = [1, 2]\nb = [3, 7]";
  EXPECT_TRUE(MemoryRun(map_study(), keys).audit(32).empty());
  EXPECT_TRUE(MemoryRun(map_study(), map_study().example.keys + "store = []").audit(32).empty());
  for (const Dataset& dataset : map_study().datasets) {
    MemoryRun run(map_study(), keys);
    run.change(dataset.name, 0, 1);
    const std::vector<std::string> wrong = run.audit(32);
    ASSERT_FALSE(wrong.empty()) << dataset.name;
    EXPECT_TRUE(wrong[0].starts_with(dataset.name)) << wrong[0];
  }
}

TEST(Map, RefusesStakesAndAmountsOutsideTheRules) {
  for (const std::string_view keys :
       {"a = 1\nmultiplier = 1", "a = 1\nmultiplier = '3/0'", "a = 1\nmultiplier = [2, 3, 3.5]",
        "a = 1\nmultiplier = { from = 2, to = 3, step = 0.5 }", "a = -1", "a = '2^62'"}) {
    EXPECT_THROW(MemoryRun(map_study(), fmt::format("b = 1\n{}", keys)), BadInput) << keys;
  }
}

}  // namespace
}  // namespace parlour::cribbage
