#include <fmt/format.h>
#include <gtest/gtest.h>

#include <random>

#include "core/errors.hpp"
#include "games/catalog.hpp"
#include "games/cribbage/census/fraction.hpp"
#include "games/cribbage/census/outlast.hpp"
#include "games/cribbage/census/total.hpp"
#include "games/cribbage/parameters.hpp"
#include "support/each_simd_target.hpp"
#include "support/memory_run.hpp"
#include "support/watching.hpp"

namespace parlour::cribbage {

void PrintTo(const Census& census, std::ostream* out) {
  *out << fmt::format("cleared {} cycle {} ending {} period {}", census.cleared, census.cycle,
                      census.longest_ending, census.longest_period);
}

namespace {

using testing::MemoryRun;

Census fast(const Stakes& stakes, int64_t total) {
  return TotalCensus{stakes, total}.run(never_stop);
}

Census literal(const Stakes& stakes, int64_t total) {
  Census census;
  for (int64_t a = 1; a < total; ++a) census.add(play(a, total - a, stakes), 1);
  return census;
}

Census stored(const MemoryRun& run, int64_t point) {
  return {run.whole("cleared", point), run.whole("cycle", point),
          run.whole("longest_ending", point), run.whole("longest_period", point)};
}

// Follows ranges of starts in 128 bits, with no symmetry, lanes or parts.
void add_by_ranges(int128_t m, int128_t total, int128_t first, int128_t count, int128_t step,
                   int64_t games, Census& census) {
  if (count <= 2) {
    for (int128_t a = first; count-- > 0; a += step) {
      Fate fate = play_from<int128_t>(a, total, {{static_cast<int64_t>(m)}}, unlimited_games);
      fate.games += games;
      census.add(fate, 1);
    }
    return;
  }
  const auto members_up_to = [&](int128_t limit) {
    return limit < first ? 0 : std::min((limit - first) / step + 1, count);
  };
  const int128_t safe = (total - 1) / m;
  const int128_t low = members_up_to(safe);
  const int128_t not_high = members_up_to(total - safe - 1);
  if (not_high > low) census.longest_ending = std::max(census.longest_ending, games + 1);
  for (const int128_t edge : {total / m, total - total / m}) {
    if (total % m == 0 && members_up_to(edge) > members_up_to(edge - 1)) ++census.cleared;
  }
  if (low > 0) add_by_ranges(m, total, first * m, low, low > 1 ? step * m : 0, games + 1, census);
  if (const int128_t high = count - not_high; high > 0) {
    add_by_ranges(m, total, total - (total - first - not_high * step) * m, high,
                  high > 1 ? step * m : 0, games + 1, census);
  }
}

Census by_ranges(int64_t m, int64_t total) {
  Census census;
  add_by_ranges(m, total, 1, total - 1, 1, 0, census);
  return census;
}

TEST(Census, WholeMultipliersMatchTheRules) {
  for (const int64_t m : {2, 3, 4, 5, 6, 10, 12}) {
    for (int64_t total = 2; total <= (m == 2 ? 300 : 1100); ++total) {
      const Census played = literal({{m}}, total);
      if (m > 2) {
        ASSERT_EQ(by_ranges(m, total), played) << m << " " << total;
      }
      testing::on_each_simd_target(
          [&] { EXPECT_EQ(fast({{m}}, total), played) << m << " " << total; });
    }
  }
}

TEST(Census, FindsTheStartThatGoesBustInGame49) {
  EXPECT_EQ(fast({{3}}, 34676 + 16493).longest_ending, 49);
}

TEST(Census, LargeTotalsMatchRanges) {
  std::vector<std::pair<int64_t, int64_t>> cases;
  std::mt19937_64 random(1);
  for (const int64_t m : {3, 4, 6, 10, 100, 1001}) {
    int64_t power = m;
    for (int digits = 1; digits <= 12 && power < largest_int64 / m / 4; ++digits, power *= m) {
      for (const int64_t total : {power - 1, power, power + 1, 2 * power + 2, 4 * power}) {
        cases.emplace_back(m, total);
      }
      for (int i = 0; i < 10; ++i) cases.emplace_back(m, power + random() % (power * (m - 1)));
    }
  }
  // On both sides of where floats, and then doubles, stop being exact, and at the largest total.
  for (int64_t near = -8; near <= 8; ++near) {
    cases.emplace_back(3, (1 << 24) / 3 + near);
    cases.emplace_back(5, (1 << 24) / 5 + near);
    cases.emplace_back(37, Outlast::exact_limit / 37 + near);
    for (const int64_t m : {int64_t{100}, int64_t{1} << 31, largest_amount, largest_int64}) {
      cases.emplace_back(m, 2 * largest_amount - 8 + near);
    }
  }
  for (const auto& each : cases) {
    const Census expected = by_ranges(each.first, each.second);
    testing::on_each_simd_target([&] {
      EXPECT_EQ(fast({{each.first}}, each.second), expected) << each.first << " " << each.second;
    });
  }
}

TEST(Census, FractionsMatchTheRules) {
  const int64_t huge = largest_amount;
  for (const Fraction multiplier :
       {Fraction{3, 2}, Fraction{4, 3}, Fraction{11, 10}, Fraction{199, 100}, Fraction{201, 100},
        Fraction{7, 3}, Fraction{5, 2}, Fraction{31, 4}, Fraction{huge, huge - 1},
        Fraction{2 * huge + 1, huge}, Fraction{2 * huge - 1, huge}, Fraction{largest_int64, 2},
        Fraction{largest_int64, largest_int64 - 1}}) {
    for (const Rounding rounding : {Rounding::down, Rounding::up, Rounding::nearest}) {
      const Stakes stakes{multiplier, rounding};
      for (int64_t total = 2; total <= 400; total += total < 110 ? 1 : 29) {
        const Census played = literal(stakes, total);
        testing::on_each_simd_target(
            [&] { EXPECT_EQ(fast(stakes, total), played) << multiplier.text() << " " << total; });
        ASSERT_EQ(fraction_census_in<uint64_t>(stakes, total, false, never_stop), played);
      }
    }
  }
}

TEST(Census, RandomFractionsMatchTheRules) {
  std::mt19937_64 random(2);
  for (int trial = 0; trial < 150; ++trial) {
    const auto denominator = static_cast<int64_t>(2 + random() % 50);
    const auto numerator = static_cast<int64_t>(denominator + 1 + random() % (2 * denominator));
    const Stakes stakes{Fraction::reduced(numerator, denominator),
                        static_cast<Rounding>(random() % 3)};
    const auto total = static_cast<int64_t>(2 + random() % 1500);
    ASSERT_EQ(fast(stakes, total), literal(stakes, total))
        << stakes.multiplier.text() << " " << total;
  }
}

// With the sums, a table finds the cycles. Close to 1 it is small even for a large total.
TEST(Census, CyclesInEachTypeOfLaneMatchTheTable) {
  std::vector<std::pair<Fraction, int64_t>> cases{
      {{3, 2}, 50'000},
      {{199, 100}, 30'000},
      {{99'999, 50'000}, 30'000},
      {{1'414'213'562'373'095, 1'000'000'000'000'001}, 40'000},
      {{1'000'123'456'789'012'347, 1'000'000'000'000'000'000}, 100'000'000}};
  for (int64_t near = -3; near <= 3; ++near) {
    cases.push_back({{21, 20}, (1 << 22) / 21 + near});
    cases.push_back({{1'000'003, 1'000'000}, (int64_t{1} << 51) / 1'000'003 + near});
  }
  int trial = 0;
  for (const auto& each : cases) {
    const Stakes stakes{each.first, static_cast<Rounding>(++trial % 3)};
    Census expected = fraction_census(stakes, each.second, true, never_stop);
    expected.sums = {};
    testing::on_each_simd_target([&] {
      EXPECT_EQ(fast(stakes, each.second), expected) << each.first.text() << " " << each.second;
    });
  }
}

TEST(Census, ALongSearchForCyclesCanBeStopped) {
  testing::Watching stop(1);
  for (const Fraction multiplier :
       {Fraction{3, 2}, Fraction{2 * largest_amount - 1, largest_amount}}) {
    EXPECT_THROW((TotalCensus{{multiplier}, largest_uncut_fraction_total}.run(stop)), Failure);
  }
}

TEST(Census, DoublingClearsOnlyMultiplesOfTheOddPart) {
  EXPECT_EQ(fast({}, int64_t{1} << 62), (Census{largest_amount, 0, 62, 0}));
  EXPECT_EQ(fast({}, 4 * ((int64_t{1} << 61) - 1)),
            (Census{3, 4 * ((int64_t{1} << 61) - 2), 2, 61}));
  // 1e12 = 2^12 * 5^12, and 2 generates the units modulo each power of 5.
  EXPECT_EQ(fast({}, 1'000'000'000'000), (Census{4095, 999'999'995'904, 12, 195'312'500}));
}

TEST(CensusStudy, StoresEveryPointInOrder) {
  const MemoryRun run(census_study(),
                      "multiplier = [3, 2.5, 2, \"3/2\"]\nrounding = [\"up\", \"down\"]\n"
                      "total = { from = 200, to = 2, step = -9 }");
  for (int64_t point = 0; point < run.sweep().points(); ++point) {
    const int64_t total = run.sweep().at(keys::total, point);
    const Census played = literal(stakes_at(run.sweep(), point), total);
    ASSERT_EQ(stored(run, point), played) << run.sweep().point_text(point);
    ASSERT_EQ(run.whole("bust", point), played.bust(total));
  }
}

TEST(CensusStudy, MatchesTheDiagonalsOfAMap) {
  constexpr int64_t side = 250;
  const std::string stakes = "multiplier = [2, 3, 6, 1.5, 2.5]\nrounding = \"nearest\"\n";
  const MemoryRun map(
      map_study(),
      fmt::format("{0}a = {{ from = 1, to = {1} }}\nb = {{ from = 1, to = {1} }}", stakes, side));
  const MemoryRun census(census_study(),
                         fmt::format("{}total = {{ from = 2, to = {} }}", stakes, side + 1));
  const std::vector<int64_t> outcomes = map.wholes("outcome");
  const std::vector<int64_t> games = map.wholes("games");
  const std::vector<int64_t> periods = map.wholes("period");
  for (int64_t point = 0; point < census.sweep().points(); ++point) {
    const int64_t total = census.sweep().at(keys::total, point);
    Census diagonal;
    for (int64_t a = 1; a < total; ++a) {
      const int64_t at = (point / side * side + a - 1) * side + total - a - 1;
      diagonal.add({static_cast<Outcome>(outcomes[at]), games[at], periods[at]}, 1);
    }
    ASSERT_EQ(stored(census, point), diagonal) << census.sweep().point_text(point);
  }
}

TEST(CensusStudy, CutsAHugeTotalIntoParts) {
  const MemoryRun run(census_study(), "multiplier = [2, 3]\ntotal = [13, 1e12, 3e12]");
  EXPECT_GT(run.plan().blocks(), 10);
  EXPECT_EQ(stored(run, 3), literal({{3}}, 13));
  // 1/4, 1/10 and 1/40 bring 2, 4 and 8 cycling starts. The records are from by_ranges, which
  // takes too long to run here.
  EXPECT_EQ(stored(run, 4), (Census{0, 14, 67, 4}));
  EXPECT_EQ(stored(run, 5), (Census{2, 28, 68, 4}));
}

TEST(CensusStudy, AuditNoticesEachWrongValue) {
  for (const char* name : {"cleared", "bust", "cycle", "longest_ending", "longest_period"}) {
    MemoryRun run(census_study(), "multiplier = [3, 2.5]\nrounding = \"up\"\ntotal = [40, 120]");
    EXPECT_TRUE(run.audit(4).empty());
    run.change(name, 1, 1);
    EXPECT_FALSE(run.audit(4).empty()) << name;
  }
  MemoryRun large(census_study(), "multiplier = 3\ntotal = 1e8");
  EXPECT_TRUE(large.audit(1).empty());
  large.change("longest_ending", 0, 5 - static_cast<double>(large.whole("longest_ending", 0)));
  EXPECT_FALSE(large.audit(1).empty());
}

TEST(CensusStudy, StatesTheMemoryOfAFractionAndRefusesTooMuch) {
  const auto plan_for = [](const std::string& keys) {
    const Sweep sweep = testing::sweep_of(census_study(), keys);
    return census_study().plan(sweep)->memory();
  };
  const std::string three_halves = "multiplier = 1.5\nrounding = 'up'\n";
  EXPECT_LT(plan_for(three_halves + "total = 1e11").block, 1e6);
  EXPECT_NEAR(plan_for(three_halves + "total = 1e10\nstore = ['cycles']").block, 30e9, 10e9);
  EXPECT_THROW(plan_for("multiplier = 1.5\nrounding = \"up\"\ntotal = 1e12"), BadInput);
  EXPECT_THROW(plan_for("multiplier = 1.5\ntotal = 10"), BadInput);
}

}  // namespace
}  // namespace parlour::cribbage
