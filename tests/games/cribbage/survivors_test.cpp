#include <gtest/gtest.h>

#include <numeric>

#include "core/errors.hpp"
#include "games/catalog.hpp"
#include "games/cribbage/census/total.hpp"
#include "games/cribbage/survivors/search.hpp"
#include "games/cribbage/survivors/table.hpp"
#include "support/each_simd_target.hpp"
#include "support/memory_run.hpp"

namespace parlour::cribbage {
namespace {

using testing::MemoryRun;

SurvivorRows all_parts(const SearchCut& search) {
  SurvivorRows rows;
  for (int64_t part = 0; part < static_cast<int64_t>(search.parts()); ++part) {
    for (const auto& [total, row] : find_survivors(search, part, never_stop)) {
      SurvivorRow& sum = rows[total];
      sum = {sum.cleared + row.cleared, sum.cycle + row.cycle,
             std::min(sum.smallest, row.smallest)};
    }
  }
  return rows;
}

// Each survivor of a total is a coprime one of a divisor.
void expect_census_agrees(const SurvivorRows& rows, int64_t m, int64_t total) {
  SurvivorRow sum;
  for (const auto& [divisor, row] : rows) {
    if (divisor > total) break;
    if (total % divisor == 0) sum = {sum.cleared + row.cleared, sum.cycle + row.cycle};
  }
  const Census census = TotalCensus{{{m}}, total}.run(never_stop);
  EXPECT_EQ(sum.cleared, census.cleared) << m << " " << total;
  EXPECT_EQ(sum.cycle, census.cycle) << m << " " << total;
}

TEST(Survivors, MatchTheRulesAtEveryLimit) {
  for (const int64_t m : {3, 4, 5, 6, 10, 12, 30}) {
    SurvivorRows played;
    for (int64_t total = 2; total <= 750; ++total) {
      for (int64_t a = total - 1; a > 0; --a) {
        const Outcome outcome = play(a, total - a, {{m}}).outcome;
        if (outcome == Outcome::bust || std::gcd(a, total) != 1) continue;
        ++(outcome == Outcome::cleared ? played[total].cleared : played[total].cycle);
        played[total].smallest = a;
      }
      testing::on_each_simd_target([&] {
        EXPECT_TRUE(all_parts({m, total}) == played) << m << " " << total;
      });
    }
  }
}

TEST(Survivors, MatchTheCensusOfEveryTotal) {
  for (const int64_t m : {3, 4, 6}) {
    const SurvivorRows rows = all_parts({m, 30'000});
    for (int64_t total = 2; total <= 30'000; ++total) expect_census_agrees(rows, m, total);
  }
}

TEST(Survivors, DoNotDependOnLanesOrParts) {
  for (const auto& [m, max_total] :
       {std::pair<int64_t, int64_t>{3, 2'000'000}, {6, 1'000'000'000}}) {
    SearchCut plain(m, max_total);
    plain.scan.games = 0;
    plain.part_games = 0;
    const SurvivorRows expected = all_parts(plain);
    plain.part_games = 3;
    EXPECT_TRUE(all_parts(plain) == expected);

    SearchCut cut(m, max_total);
    cut.part_games = cut.tree_games - SearchCut::shared_games;
    ASSERT_GT(cut.part_games, 0);
    testing::on_each_simd_target([&] { EXPECT_TRUE(all_parts(cut) == expected); });
  }
}

TEST(Survivors, AreExactAtTheLimitOfDoubles) {
  for (const int64_t max_total : {Scan::exact_limit / 40, Scan::exact_limit / 1600}) {
    const SearchCut search(40, max_total);
    ASSERT_GT(search.scan.games, 0);
    SearchCut plain = search;
    plain.scan.games = 0;
    const SurvivorRows expected = all_parts(plain);
    testing::on_each_simd_target([&] { EXPECT_TRUE(all_parts(search) == expected); });
  }
}

TEST(Survivors, MatchTheCensusUpToTheLargestAmount) {
  for (const int64_t m : {int64_t{1000}, int64_t{1} << 20, (int64_t{1} << 31) - 1,
                          largest_amount - 1, largest_amount, largest_int64}) {
    const SurvivorRows rows = all_parts({m, largest_amount});
    for (const auto& [total, row] : rows) {
      expect_census_agrees(rows, m, total);
      EXPECT_NE(play(row.smallest, total - row.smallest, {{m}}).outcome, Outcome::bust);
    }
    for (int128_t power = m; power < largest_amount; power *= m) {
      for (const int near : {-1, 0, 1}) {
        expect_census_agrees(rows, m, static_cast<int64_t>(power + near));
      }
    }
  }
}

TEST(SurvivorsStudy, MatchesThePublishedTerms) {
  const MemoryRun run(survivors_study(), "max_total = \"3^13\"");
  const SurvivorTable table = SurvivorTable::read(run);
  std::vector<int64_t> totals, half_cycles, fractions;
  int64_t in_cantor_set = 2;
  int64_t power = 3;
  for (size_t row = 0; row < table.total.size(); ++row) {
    const int64_t total = table.total[row];
    if (total % 3 != 0 && total <= 797'161) {
      totals.push_back(total);
      half_cycles.push_back(table.cycle[row] / 2);
    }
    in_cantor_set += table.cleared[row] + table.cycle[row];
    if (total == power) {
      fractions.push_back(in_cantor_set);
      power *= 3;
    }
  }
  // OEIS A173931 and A173933.
  EXPECT_EQ(totals.size(), 185);
  EXPECT_EQ(totals.back(), 797'161);
  totals.resize(12);
  half_cycles.resize(12);
  EXPECT_EQ(totals, (std::vector<int64_t>{4, 10, 13, 28, 40, 82, 91, 121, 146, 182, 205, 244}));
  EXPECT_EQ(half_cycles, (std::vector<int64_t>{1, 2, 3, 3, 4, 8, 6, 15, 6, 6, 8, 15}));
  EXPECT_EQ(fractions, (std::vector<int64_t>{4, 10, 30, 74, 246, 614, 1606, 3970, 9986, 22730,
                                             52896, 117180, 283130}));
}

TEST(SurvivorsStudy, SortsItsRows) {
  const MemoryRun run(survivors_study(), "multiplier = [9, 3, 20]\nmax_total = 10");
  EXPECT_EQ(run.wholes("multiplier"), (std::vector<int64_t>{3, 3, 3, 3, 9, 9}));
  EXPECT_EQ(run.wholes("total"), (std::vector<int64_t>{3, 4, 9, 10, 9, 10}));
  EXPECT_EQ(run.wholes("cleared"), (std::vector<int64_t>{2, 0, 4, 0, 2, 0}));
  EXPECT_EQ(run.wholes("cycle"), (std::vector<int64_t>{0, 2, 0, 4, 0, 2}));
  EXPECT_EQ(run.findings().rows.size(), 3);
}

TEST(SurvivorsStudy, MayHaveNoRows) {
  const MemoryRun run(survivors_study(), "max_total = 2");
  EXPECT_EQ(run.size("total"), 0);
  EXPECT_TRUE(run.audit(4).empty());
  EXPECT_EQ(run.findings().rows.at(0).at(1), "0");
}

TEST(SurvivorsStudy, AuditNoticesEachWrongValue) {
  for (const char* name : {"multiplier", "total", "cleared", "cycle", "smallest"}) {
    MemoryRun run(survivors_study(), "max_total = 13");
    EXPECT_TRUE(run.audit(60).empty());
    run.change(name, 4, -1);
    EXPECT_FALSE(run.audit(60).empty()) << name;
  }
  MemoryRun large(survivors_study(), "multiplier = 400000\nmax_total = 1e6");
  EXPECT_TRUE(large.audit(20).empty());
  large.change("cycle", 1, 2);
  EXPECT_FALSE(large.audit(20).empty());
}

TEST(SurvivorsStudy, RefusesASearchFarOutOfReach) {
  const Sweep within = testing::sweep_of(survivors_study(), "max_total = 1e14");
  EXPECT_LE(survivors_study().plan(within)->blocks(), Plan::most_blocks);
  const Sweep beyond = testing::sweep_of(survivors_study(), "max_total = 1e15");
  EXPECT_THROW(survivors_study().plan(beyond), BadInput);
}

}  // namespace
}  // namespace parlour::cribbage
