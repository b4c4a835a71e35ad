#include "games/take/census/census.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <map>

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
  for (const auto& lanes :
       {make_wins_lanes(51, Convention::normal), make_grundy_lanes(51, 1'000'000)}) {
    LaneResults results;
    lanes->feed(std::array{LaneSet{family.moves, family.optional}}, results);
    lanes->drain(results);
    EXPECT_FALSE(results.solved.at(0).periodicity.decided());
    EXPECT_EQ(results.unsolved.size(), 2);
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

bool is_symmetric(const Moves& moves) {
  return std::ranges::all_of(moves, [&](int64_t move) {
    return move == moves.back() || std::ranges::count(moves, moves.back() - move) == 1;
  });
}

// The sets of one point, picked from all that there are.
std::vector<Moves> literal_sets(const Sweep& sweep, int64_t point) {
  const MoveBits largest = bit_of(sweep.at(keys::largest_move, point));
  const int64_t move_count = sweep.at(keys::move_count, point);
  const bool symmetric = sweep.at(keys::family, point) == SetFamily::symmetric;
  std::vector<Moves> sets;
  for (MoveBits smaller = 0; smaller < largest; ++smaller) {
    const Moves moves = moves_of(largest | smaller);
    if (move_count != 0 && std::ssize(moves) != move_count) continue;
    if (!symmetric || is_symmetric(moves)) sets.push_back(moves);
  }
  std::ranges::sort(sets);
  return sets;
}

TEST(TakeCensus, BothFamiliesAndTheirTablesFollowTheRules) {
  const MemoryRun run(
      census_study(),
      "sequence = ['grundy', 'wins', 'misere_wins']\nmove_count = [0, 1, 2, 3, 4, 5, 6]\n"
      "largest_move = [1, 2, 3, 4, 11, 12]\nfamily = ['symmetric', 'all']\n"
      "max_piles = 60\nstore = ['period_table']");
  const Sweep& sweep = run.sweep();
  int64_t row = 0;
  for (int64_t point = 0; point < sweep.points(); ++point) {
    SCOPED_TRACE(sweep.point_text(point));
    Census expected;
    std::map<int64_t, std::vector<Moves>> by_period;
    for (const Moves& moves : literal_sets(sweep, point)) {
      const Periodicity found = literal_periodicity(moves, sweep.at(keys::sequence, point), 60);
      count(expected, moves, found);
      if (found.decided()) by_period[found.period].push_back(moves);
    }
    expect_stored(run, point, expected);
    ASSERT_EQ(run.whole("period_table", point), std::ssize(by_period));
    for (const auto& [period, sets] : by_period) {
      EXPECT_EQ(run.text("entry_sequence", row), text_of(sweep.value_at(point, "sequence")));
      EXPECT_EQ(run.whole("entry_move_count", row), sweep.at(keys::move_count, point));
      EXPECT_EQ(run.whole("entry_largest_move", row), sweep.at(keys::largest_move, point));
      EXPECT_EQ(run.text("entry_family", row), text_of(sweep.value_at(point, "family")));
      EXPECT_EQ(run.whole("entry_period", row), period);
      EXPECT_EQ(run.whole("entry_sets", row), std::ssize(sets));
      EXPECT_EQ(run.text("entry_moves", row), text_of(sets[0]));
      ++row;
    }
  }
  EXPECT_EQ(run.size("entry_period"), row);
  EXPECT_EQ(run.audit(40), std::vector<std::string>{});
}

TEST(TakeCensus, TheTableAt24HasTheKnownPeriods) {
  const MemoryRun run(census_study(), "largest_move = 24\nstore = ['period_table']");
  ASSERT_GT(run.plan().blocks(), 1);
  ASSERT_EQ(run.size("entry_period"), 379);
  EXPECT_EQ(run.wholes("entry_period", {374, 379}), (Wholes{759, 767, 790, 854, 1107}));
  EXPECT_EQ(run.text("entry_moves", 378), run.text("longest_period_moves", 0));
  EXPECT_FALSE(run.sweep().stores("entry_family"));
  EXPECT_EQ(run.audit(1), std::vector<std::string>{});
}

TEST(TakeCensus, SymmetricSetsOfFiveMovesHaveTheKnownRecords) {
  const MemoryRun run(census_study(),
                      "family = 'symmetric'\nmove_count = 5\nlargest_move = [50, 56, 66, 70]");
  EXPECT_EQ(run.wholes("longest_period"), (Wholes{394'814, 1'400'106, 8'265'820, 13'443'110}));
  EXPECT_EQ(run.text("longest_period_moves", 3), "7,32,38,63,70");
  EXPECT_EQ(run.whole("sets", 3), 34 * 33 / 2);
}

TEST(TakeCensus, SetsAreNumberedInOrderUpToTheLimits) {
  for (const CensusSets sets : {CensusSets{{51, 0}}, CensusSets{{100, 0}, SetFamily::symmetric},
                                CensusSets{{99, 0}, SetFamily::symmetric},
                                CensusSets{{100'000'000, 6}, SetFamily::symmetric}}) {
    const int64_t all = sets.count().value();
    for (const int64_t first : {int64_t{0}, all / 3, all - 50}) {
      CensusSetReader reader(sets, first);
      Moves before;
      for (int64_t number = first; number < first + 50; ++number) {
        const Moves moves = reader.next();
        ASSERT_EQ(moves, sets.at(number));
        ASSERT_LT(before, moves);
        ASSERT_TRUE(sets.holds(moves));
        ASSERT_TRUE(sets.family == SetFamily::all ? number_among_all(bits_of(moves)) == number
                                                  : is_symmetric(moves));
        before = moves;
      }
    }
  }
}

TEST(TakeCensus, ALongStretchIsTakenInPieces) {
  const CensusSets sets{{18, 0}};
  ASSERT_GT(sets.count(), most_sets_at_once);
  PeriodCounts one_by_one;
  PeriodCounts by_families;
  expect_same(census_of(Stretch{sets, {0, 1 << 17}}, Sequence::wins, 1000, never_stop, &one_by_one),
              census_of(Family{bit_of(18), bit_of(18) - 1}, Sequence::wins, 1000, never_stop,
                        &by_families));
  EXPECT_TRUE(one_by_one.by_period == by_families.by_period);
}

// The totals take one form for a point of a few blocks, and another for one of many.
TEST(TakeCensus, TheTablesOfBlocksAreCombined) {
  for (const auto& [largest, blocks] : {std::pair{21, 4}, std::pair{23, 16}}) {
    const MemoryRun run(census_study(),
                        fmt::format("largest_move = {}\nstore = ['period_table']", largest));
    ASSERT_EQ(run.plan().blocks(), blocks);
    PeriodCounts whole;
    census_of(Family{bit_of(largest), bit_of(largest) - 1}, Sequence::wins, 10'000, never_stop,
              &whole);
    ASSERT_EQ(run.size("entry_period"), std::ssize(whole.by_period));
    for (int64_t row = 0; row < run.size("entry_period"); ++row) {
      const auto [sets, first] = whole.by_period.at(run.whole("entry_period", row));
      EXPECT_EQ(run.whole("entry_sets", row), sets);
      EXPECT_EQ(run.text("entry_moves", row), text_of(CensusSets{{largest, 0}}.at(first)));
    }
  }
}

// Saved work names these blocks by number.
TEST(TakeCensus, TheCutOfSymmetricSetsStays) {
  const std::vector<std::pair<std::string, int64_t>> cuts{
      {"largest_move = 40", 28},
      {"largest_move = 40\nsequence = 'grundy'", 350},
      {"largest_move = 100", 1 << 24},
      {"largest_move = 70\nmove_count = 5", 2},
      {"largest_move = 200\nmove_count = 5", 4851},
      {"largest_move = 2000\nmove_count = 4", 15},
      {"largest_move = 71\nmove_count = 4", 1}};
  for (const auto& [keys, blocks] : cuts) {
    const Sweep sweep = testing::sweep_of(census_study(), "family = 'symmetric'\n" + keys);
    EXPECT_EQ(census_study().plan(sweep)->blocks(), blocks) << keys;
  }
}

TEST(TakeCensus, TheAuditNoticesAWrongTable) {
  for (const char* name : {"period_table", "entry_period", "entry_sets"}) {
    MemoryRun run(census_study(), "largest_move = 16\nstore = ['period_table']");
    run.change(name, 0, 1);
    EXPECT_FALSE(run.audit(1).empty()) << name;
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

TEST(TakeCensus, AcceptsEverySetUpToItsLimits) {
  for (const char* keys : {"largest_move = 51", "largest_move = 100\nfamily = 'symmetric'"}) {
    const Sweep sweep = testing::sweep_of(census_study(), keys);
    EXPECT_EQ(census_study().plan(sweep)->items(), 0x1p50) << keys;
  }
}

TEST(TakeCensus, RefusesTooManySets) {
  for (const char* keys :
       {"largest_move = 52", "largest_move = 101\nfamily = 'symmetric'",
        "largest_move = 1000\nmove_count = 41\nfamily = 'symmetric'",
        "largest_move = 1000\nmove_count = 20", "largest_move = 1e6\nmove_count = 4",
        "largest_move = { from = 1, to = 2e6 }\nmove_count = 1"}) {
    EXPECT_THROW(MemoryRun(census_study(), keys), BadInput) << keys;
  }
}

}  // namespace
}  // namespace parlour::take
