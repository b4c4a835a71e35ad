#include "games/take/census/census.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "core/errors.hpp"
#include "games/catalog.hpp"
#include "games/take/census/point.hpp"
#include "games/take/parameters.hpp"
#include "games/take/random_sets.hpp"
#include "games/take/search/lanes.hpp"
#include "support/each_simd_target.hpp"
#include "support/memory_run.hpp"

namespace parlour::take {
namespace {

using testing::MemoryRun;
using Wholes = std::vector<int64_t>;

// Kept apart from Census::add, which is under test. The sets must come in lexicographic order.
void count(Census& census, const Moves& moves, Periodicity found) {
  ++census.sets;
  if (found.period == -1) {
    ++census.undecided;
    return;
  }
  census.period_sum += found.period;
  census.preperiod_sum += found.preperiod;
  census.longest_preperiod = std::max(census.longest_preperiod, found.preperiod);
  if (found.period > census.longest_period) {
    census.longest_period = found.period;
    census.longest_period_moves = moves;
  }
}

Census literal_census(Family family, Sequence sequence, int64_t max_piles) {
  std::vector<Moves> sets{moves_of(family.moves)};
  for (MoveBits extra = family.optional; extra != 0; extra = (extra - 1) & family.optional) {
    sets.push_back(moves_of(family.moves | extra));
  }
  std::ranges::sort(sets);
  Census census;
  for (const Moves& moves : sets) {
    count(census, moves, literal_periodicity(moves, sequence, max_piles));
  }
  return census;
}

void expect_same(const Census& found, const Census& expected) {
  for (const auto& [name, member] : census_numbers) {
    EXPECT_EQ(found.*member, expected.*member) << name;
  }
  EXPECT_EQ(found.longest_period_moves, expected.longest_period_moves);
}

void expect_stored(const MemoryRun& run, int64_t point, const Census& expected) {
  for (const auto& [name, member] : census_numbers) {
    EXPECT_EQ(run.whole(name, point), expected.*member) << name;
  }
  EXPECT_EQ(run.text("longest_period_moves", point), text_of(expected.longest_period_moves));
}

void expect_literal_census(Family family, int64_t max_piles) {
  for (const Sequence sequence : all_sequences) {
    SCOPED_TRACE(fmt::format("moves {:#x}, optional {:#x}, sequence {}", family.moves,
                             family.optional, static_cast<int>(sequence)));
    const Census expected = literal_census(family, sequence, max_piles);
    testing::on_each_simd_target(
        [&] { expect_same(census_of(family, sequence, max_piles, never_stop), expected); });
  }
}

TEST(TakeCensus, WinsMatchOeisA389689) {
  const MemoryRun run(census_study(), "largest_move = { from = 1, to = 23 }");
  EXPECT_EQ(run.wholes("longest_period"),
            (Wholes{2,  4,  6,   8,   10,  12,  22,  25,  28,  45,  54, 61,
                    76, 94, 168, 168, 204, 314, 309, 266, 444, 516, 446}));
  EXPECT_EQ(run.whole("sets", 22), 1 << 22);
  EXPECT_EQ(run.audit(23), std::vector<std::string>{});
}

TEST(TakeCensus, GrundyValuesMatchOeisA389690) {
  const MemoryRun run(census_study(), "sequence = 'grundy'\nlargest_move = { from = 1, to = 22 }");
  EXPECT_EQ(run.wholes("longest_period"),
            (Wholes{2,  4,   6,   8,   10,  12,  22,  25,  28,   58,   54,
                    87, 114, 144, 189, 336, 306, 456, 728, 1178, 1180, 4464}));
  EXPECT_EQ(run.whole("sets", 21), 1 << 21);
  EXPECT_EQ(run.audit(22), std::vector<std::string>{});
}

TEST(TakeCensus, EverySmallCensusFollowsTheRules) {
  for (int64_t largest = 1; largest <= 13; ++largest) {
    expect_literal_census({bit_of(largest), bit_of(largest) - 1}, 1'000'000);
  }
}

TEST(TakeCensus, FamiliesAtEachLaneWidthFollowTheRules) {
  RandomSets random(2);
  for (const int64_t largest : {20, 29, 30, 31, 32, 33, 37, 42, 43, 50, 51}) {
    for (int trial = 0; trial < 4; ++trial) {
      MoveBits optional = 0;
      for (int i = 0; i < 6; ++i) optional |= bit_of(1 + random.below(largest - 1));
      expect_literal_census({bits_of(random.next(largest)) & ~optional, optional}, 20'000);
    }
  }
}

// The least set of this family has a period of 190,404.
TEST(TakeCensus, ASetTooLongForTheLanesIsStillDecided) {
  const Family family{bits_of({10, 18, 33, 41, 51}), bits_of({7, 29})};
  expect_literal_census(family, 1'000'000);
  for (const auto& lanes : {make_wins_lanes(51, Convention::normal), make_grundy_lanes(51)}) {
    std::vector<Solved> solved;
    lanes->feed(std::array{LaneSet{family.moves, family.optional}}, solved);
    lanes->drain(solved);
    EXPECT_FALSE(solved.at(0).periodicity.decided());
  }
}

TEST(TakeCensus, UndecidedSetsAreInNoSumOrRecord) {
  for (const int64_t max_piles : {1, 2, 20, 50}) {
    expect_literal_census({bit_of(11), bit_of(11) - 1}, max_piles);
  }
  expect_stored(MemoryRun(census_study(), "largest_move = 9\nmax_piles = 1"), 0, {256, 256});
}

TEST(TakeCensus, AgreesWithPeriodsAndTheRulesOnBothSidesOf32And64) {
  const std::string sequences = "sequence = ['wins', 'misere_wins', 'grundy']\nmax_piles = 700\n";
  const MemoryRun periods(periods_study(), sequences + "moves = { move_count = 3, up_to = 65 }");
  const Axis& sets = periods.sweep().axis(keys::moves);
  for (const int64_t largest : {31, 32, 33, 63, 64, 65}) {
    const MemoryRun census(census_study(),
                           fmt::format("{}move_count = 3\nlargest_move = {}", sequences, largest));
    for (int64_t column = 0; column < 3; ++column) {
      Census expected;
      SetReader reader(sets, 0);
      for (int64_t point = column; point < 3 * sets.size(); point += 3) {
        const Moves& moves = std::get<Moves>(reader.next());
        if (moves.back() != largest) continue;
        const Periodicity found{periods.whole("preperiod", point), periods.whole("period", point)};
        ASSERT_EQ(found, literal_periodicity(moves, all_sequences[column], 700)) << text_of(moves);
        count(expected, moves, found);
      }
      expect_stored(census, column, expected);
    }
  }
}

// The two are counted in different ways: by families, and set by set.
TEST(TakeCensus, TheCountsOfMovesAddUpToAnyCount) {
  const MemoryRun run(census_study(),
                      "sequence = ['misere_wins', 'grundy']\n"
                      "move_count = { from = 0, to = 21 }\nlargest_move = 20");
  for (const int64_t any : {0, 22}) {
    for (const char* name : {"sets", "period_sum", "preperiod_sum"}) {
      int64_t sum = 0;
      for (const int64_t part : run.wholes(name, {any + 1, any + 22})) sum += part;
      EXPECT_EQ(sum, run.whole(name, any)) << name;
    }
    expect_stored(run, any + 21, {});
  }
}

TEST(TakeCensus, TheAuditNoticesAWrongValue) {
  for (const auto& [name, member] : census_numbers) {
    MemoryRun small(census_study(), "move_count = [0, 3]\nlargest_move = 8");
    small.change(name, 0, 1);
    EXPECT_FALSE(small.audit(2).empty()) << name;
  }
  MemoryRun large(census_study(), "largest_move = 18");
  large.change("longest_period", 0, 314);
  EXPECT_FALSE(large.audit(1).empty());
}

TEST(TakeCensus, RefusesTooManySets) {
  for (const char* keys : {"largest_move = 52", "largest_move = 1000\nmove_count = 20",
                           "largest_move = 1e6\nmove_count = 4",
                           "largest_move = { from = 1, to = 2e6 }\nmove_count = 1"}) {
    EXPECT_THROW(MemoryRun(census_study(), keys), BadInput) << keys;
  }
}

}  // namespace
}  // namespace parlour::take
