#include <gtest/gtest.h>

#include <cstring>
#include <numeric>

#include "core/errors.hpp"
#include "games/catalog.hpp"
#include "games/take/parameters.hpp"
#include "games/take/random_sets.hpp"
#include "games/take/search/period_batch.hpp"
#include "games/take/search/period_search.hpp"
#include "games/take/search/row_search.hpp"
#include "games/take/search/stride_search.hpp"
#include "support/each_simd_target.hpp"
#include "support/memory_run.hpp"
#include "support/watching.hpp"

namespace parlour::take {
namespace {

using testing::MemoryRun;
using Wholes = std::vector<int64_t>;

constexpr int64_t far = 1'000'000'000;

std::vector<Periodicity> in_lanes(const std::vector<Moves>& sets, int64_t largest,
                                  Sequence sequence, int64_t max_piles) {
  auto next = sets.begin();
  return periodicities_of([&]() -> const Moves& { return *next++; }, std::ssize(sets), largest,
                          sequence, max_piles, never_stop);
}

// Both fast paths, on every target.
void expect_literal_periods(const std::vector<Moves>& sets, int64_t largest, int64_t max_piles) {
  for (const Sequence sequence : all_sequences) {
    SCOPED_TRACE(static_cast<int>(sequence));
    std::vector<Periodicity> expected;
    for (const Moves& moves : sets) {
      expected.push_back(literal_periodicity(moves, sequence, max_piles));
      ASSERT_EQ(search_period(moves, sequence, max_piles, never_stop), expected.back())
          << text_of(moves);
    }
    testing::on_each_simd_target([&] {
      const std::vector<Periodicity> found = in_lanes(sets, largest, sequence, max_piles);
      for (size_t i = 0; i < sets.size(); ++i) ASSERT_EQ(found[i], expected[i]) << text_of(sets[i]);
    });
  }
}

Moves one_to(int64_t largest) {
  Moves moves(largest);
  std::iota(moves.begin(), moves.end(), 1);
  return moves;
}

TEST(TakePeriods, MatchTheKnownValues) {
  const MemoryRun run(periods_study(),
                      "moves = [[2, 4, 7], [2, 5, 7], [1, 4, 10]]\nsequence = ['grundy', 'wins']");
  EXPECT_EQ(run.wholes("preperiod"), (Wholes{8, 4, 0, 0, 16, 11}));
  EXPECT_EQ(run.wholes("period"), (Wholes{3, 3, 22, 22, 11, 11}));
  EXPECT_EQ(literal_periodicity({2, 4, 7}, Sequence::grundy, far), (Periodicity{8, 3}));
  EXPECT_EQ(literal_periodicity({1, 4, 10}, Sequence::wins, far), (Periodicity{11, 11}));
}

TEST(TakePeriods, EverySmallSetFollowsTheRules) {
  std::vector<Moves> sets;
  for (MoveBits bits = 1; bits < 1024; ++bits) sets.push_back(moves_of(bits));
  expect_literal_periods(sets, 10, far);
}

TEST(TakePeriods, SetsAtEachLaneWidthFollowTheRules) {
  RandomSets random(1);
  for (const int64_t largest :
       {1, 2, 3, 16, 17, 29, 30, 31, 32, 33, 50, 51, 52, 63, 64, 65, 127, 128, 129}) {
    // The longest jump and the largest values that this window allows.
    std::vector<Moves> sets{one_to(largest), {largest}};
    for (int i = 0; i < 70; ++i) sets.push_back(random.next(largest));
    expect_literal_periods(sets, largest, 5000);
  }
}

TEST(TakePeriods, SetsOfFewMovesFollowTheRules) {
  RandomSets random(3);
  for (const int64_t largest : {52, 63, 64, 65, 127, 128, 129, 256, 257, 700}) {
    std::vector<Moves> sets(45);
    for (int i = 0; i < 45; ++i) sets[i] = random.few(1 + i % 9, largest);
    expect_literal_periods(sets, largest, 6000);
  }
}

// The multiples of one move reach every value up to their number. A row's byte holds 8, but not 9.
TEST(TakePeriods, SetsOnBothSidesOfARowsGreatestValueFollowTheRules) {
  RandomSets random(10);
  for (const int64_t count : {7, 8, 9, 10}) {
    Moves multiples = one_to(count);
    for (int64_t& move : multiples) move *= 20;
    std::vector<Moves> sets{multiples};
    for (int i = 0; i < 20; ++i) {
      sets.push_back(multiples);
      for (int64_t& move : sets.back()) move -= random.below(3);
    }
    expect_literal_periods(sets, multiples.back(), 6000);
  }
}

// The moves 1..n leave n winning piles in a row.
TEST(TakePeriods, WideLanesTakeTheLongestJumpsInSeveralSteps) {
  for (const int64_t run : {50, 51, 52, 63, 64, 103, 104, 121}) {
    for (const int64_t largest : {run + 1, run + 2, run + 5, int64_t{127}}) {
      Moves moves = one_to(run);
      moves.push_back(largest);
      for (const Convention convention : {Convention::normal, Convention::misere}) {
        const Periodicity truth = literal_periodicity(moves, wins_under(convention), far);
        testing::on_each_simd_target([&] {
          LaneResults results;
          const auto lanes = make_wins_lanes(largest, convention);
          lanes->feed(std::array{lane_set_of(moves, 0)}, results);
          lanes->drain(results);
          EXPECT_EQ(results.solved.at(0).periodicity, truth) << run << " and " << largest;
        });
      }
    }
  }
}

TEST(TakePeriods, AWinsStreamFollowsTheRules) {
  RandomSets random(9);
  std::vector<Moves> sets{{}, {1}, {63}, {64}, {65}, {127, 128}, {1, 191}, {200, 447}, one_to(300)};
  for (const int64_t largest : {20, 63, 64, 127, 128, 191, 192, 1000}) {
    sets.push_back(random.next(largest));
    sets.push_back(random.few(6, largest));
  }
  for (const Moves& moves : sets) {
    for (const Sequence sequence : {Sequence::wins, Sequence::misere_wins}) {
      std::vector<uint8_t> found(5000);
      WinsStream stream(moves, sequence, far, never_stop);
      const size_t cut = random.below(std::ssize(found));
      stream.next(std::span(found).first(cut));
      stream.next(std::span(found).subspan(cut));
      EXPECT_TRUE(std::ranges::equal(found, literal_values(moves, sequence, 5000)))
          << text_of(moves);
    }
  }
}

// These have values at each side of a band's end, of a byte's, and of the last band's.
TEST(TakePeriods, AGrundyStreamFollowsTheRules) {
  RandomSets random(8);
  std::vector<Moves> sets{{}, {15}, {16}, {17}, {1, 48}, {3, 49}, one_to(40)};
  for (int64_t& move : sets.back()) move *= 16;  // two bands, and no move within a block
  for (const int64_t run : {30, 31, 255, 256, 309, 310, 400}) sets.push_back(one_to(run));
  for (const int64_t largest : {40, 112, 113, 300, 900}) {
    sets.push_back(random.next(largest));
    sets.push_back(random.few(9, largest));
  }
  for (const Moves& moves : sets) {
    const std::vector<int32_t> expected = literal_values(moves, Sequence::grundy, 3000);
    testing::on_each_simd_target([&] {
      std::vector<uint16_t> found(expected.size());
      GrundyStream stream(moves, Sequence::grundy, far, never_stop);
      const size_t cut = random.below(std::ssize(found));
      stream.next(std::span(found).first(cut));
      stream.next(std::span(found).subspan(cut));
      EXPECT_TRUE(std::ranges::equal(found, expected)) << text_of(moves);
    });
  }
}

TEST(TakePeriods, StridesFollowTheRules) {
  RandomSets random(4);
  // The long ones have preperiods beyond several checkpoints.
  std::vector<Moves> sets{one_to(256),          {256},          one_to(1024), {1024},
                          {10, 18, 33, 41, 51}, {3, 14, 59, 70}};
  for (MoveBits bits = 1; bits < 512; ++bits) sets.push_back(moves_of(bits));
  for (const int64_t largest : {40, 63, 64, 65, 128, 129, 255, 256, 257, 512, 513, 1024}) {
    for (int i = 0; i < (largest > 256 ? 8 : 40); ++i)
      sets.push_back(random.few(3 + i % 5, largest));
    sets.push_back(random.next(largest));
  }
  int64_t longest_preperiod = 0;
  for (const Moves& moves : sets) {
    for (const Convention convention : {Convention::normal, Convention::misere}) {
      SCOPED_TRACE(text_of(moves));
      const Periodicity truth = literal_periodicity(moves, wins_under(convention), 200'000);
      ASSERT_EQ(search_in_strides(moves, convention, 200'000, never_stop), truth);
      if (!truth.decided()) continue;
      longest_preperiod = std::max(longest_preperiod, truth.preperiod);
      const int64_t needed = truth.preperiod + truth.period;
      ASSERT_EQ(search_in_strides(moves, convention, needed, never_stop), truth);
      ASSERT_EQ(search_in_strides(moves, convention, needed - 1, never_stop), Periodicity{});
    }
  }
  EXPECT_GT(longest_preperiod, 10'000);
}

TEST(TakePeriods, ARowStreamFollowsTheRules) {
  RandomSets random(5);
  std::vector<Moves> sets{one_to(7), one_to(8), {20'000}, {31, 16'384},
                          {32, 99},  {33, 99},  {64, 65}, {65, 99}};
  for (int i = 0; i < 8; ++i) sets.push_back(random.few(1 + i, 300));
  for (const Moves& moves : sets) {
    for (const Sequence sequence : all_sequences) {
      std::vector<uint8_t> expected;
      for (const int32_t value : literal_values(moves, sequence, 70'000)) {
        expected.push_back(
            static_cast<uint8_t>(sequence == Sequence::grundy ? 1 << value : 1 - value));
      }
      testing::on_each_simd_target([&] {
        std::vector<uint8_t> found(expected.size());
        RowStream stream(moves, sequence, far, never_stop);
        const size_t cut = random.below(std::ssize(found));
        stream.next(std::span(found).first(cut));
        stream.next(std::span(found).subspan(cut));
        EXPECT_TRUE(found == expected) << text_of(moves);
      });
    }
  }
}

// Rows that are nearly constant, or nearly periodic, defeat the probes and bring in the hash.
TEST(TakePeriods, AWindowIsFoundAtItsFirstPlace) {
  RandomSets random(6);
  for (int trial = 0; trial < 300; ++trial) {
    std::vector<uint8_t> row(1 + random.below(int64_t{8} << random.below(12)));
    const int64_t pattern = 1 + random.below(4);
    for (size_t i = 0; i < row.size(); ++i) row[i] = i % pattern == 0 ? 1 : 0;
    for (int64_t flaws = random.below(6); flaws > 0; --flaws)
      row[random.below(std::ssize(row))] ^= 1;
    const int64_t size = 1 + random.below(std::ssize(row));
    const auto source = row.begin() + random.below(std::ssize(row) - size + 1);
    std::vector<uint8_t> wanted(source, source + size);
    if (trial % 3 == 0) wanted[random.below(size)] ^= 1;

    const auto* place = static_cast<uint8_t*>(memmem(row.data(), row.size(), wanted.data(), size));
    testing::on_each_simd_target([&] {
      EXPECT_EQ(find_in_row(wanted, row, never_stop).value_or(-1), place ? place - row.data() : -1);
    });
  }
}

TEST(TakePeriods, ASearchMayOutgrowItsRow) {
  const Moves moves{601, 1400, 2001};
  for (const Sequence sequence : all_sequences) {
    const Periodicity truth = search_whole_row(moves, sequence, far, far).value();
    EXPECT_GT(truth.preperiod + truth.period, 1 << 20);
    EXPECT_EQ(search_period(moves, sequence, far, never_stop), truth);
  }
}

// For a < b < c with c != a + b, the period is the gcd of those sums of two moves that it divides.
TEST(TakePeriods, WardsConjectureHoldsForMovesUpTo100) {
  const MemoryRun run(periods_study(),
                      "moves = { move_count = 3, up_to = 100 }\nsequence = 'grundy'");
  SetReader reader(run.sweep().axis(keys::moves), 0);
  int64_t checked = 0;
  for (const int64_t period : run.wholes("period")) {
    const Moves& moves = std::get<Moves>(reader.next());
    if (moves[2] == moves[0] + moves[1]) continue;
    int64_t gcd = 0;
    for (const int64_t sum : {moves[0] + moves[1], moves[0] + moves[2], moves[1] + moves[2]}) {
      if (sum % period == 0) gcd = std::gcd(gcd, sum);
    }
    ASSERT_EQ(period, gcd) << text_of(moves);
    ++checked;
  }
  EXPECT_EQ(checked, 161'700 - 2450);
}

TEST(TakePeriods, GrundyValuesMayOutgrowEveryLane) {
  std::vector<Moves> sets;
  for (const int64_t largest : {15, 16, 31, 32, 63, 64, 255, 256, 300})
    sets.push_back(one_to(largest));
  // These begin in rows of bytes, and their values reach 7 and 8.
  for (const int64_t count : {7, 8}) {
    Moves& moves = sets.emplace_back(one_to(count));
    for (int64_t& move : moves) move *= 33;
  }
  expect_literal_periods(sets, 300, far);
}

// Straight from the lanes, so that no other search can cover for them.
TEST(TakePeriods, GrundyLanesFillInHighValuesAndFindLongPeriods) {
  RandomSets random(7);
  int64_t lengthened = 0;
  int64_t longest_period = 0;
  for (const int64_t largest : {36, 51, 64, 65, 128}) {
    std::vector<LaneSet> sets{lane_set_of(one_to(largest), 0)};
    std::vector<Periodicity> expected{{0, largest + 1}};
    for (int i = 0; i < 150; ++i) {
      const Moves moves = random.next(largest);
      const Periodicity truth = literal_periodicity(moves, Sequence::grundy, 4000);
      if (!truth.decided()) continue;
      sets.push_back(lane_set_of(moves, std::ssize(sets)));
      expected.push_back(truth);
      longest_period = std::max(longest_period, truth.period);
      std::vector<int32_t> low =
          literal_values(moves, Sequence::grundy, truth.preperiod + truth.period);
      for (int32_t& value : low) value = std::min(value, 16);
      const auto cycle = low.begin() + truth.preperiod;
      if (truth.period % 2 == 0 && std::equal(cycle + truth.period / 2, low.end(), cycle)) {
        ++lengthened;
      }
    }
    testing::on_each_simd_target([&] {
      LaneResults results;
      const auto lanes = make_grundy_lanes(largest, far);
      lanes->feed(sets, results);
      lanes->drain(results);
      ASSERT_EQ(results.solved.size(), sets.size());
      for (const Solved& each : results.solved) {
        EXPECT_EQ(each.periodicity, expected[each.lane_set.label])
            << text_of(moves_of(each.lane_set));
      }
    });
  }
  EXPECT_GT(lengthened, 0) << "no period was doubled by the values above 15";
  EXPECT_GT(longest_period, 1024);
}

// The moves 1, 4 and 10 lose at 0, 2, 5, 7, 13, ..., so 2 matters first, and then 5 and 3 at once.
TEST(TakePeriods, OptionalMovesAreSplitOffAsTheyMatter) {
  testing::on_each_simd_target([&] {
    for (const int64_t window : {10, 40}) {
      LaneResults results;
      const auto lanes = make_wins_lanes(window, Convention::normal);
      lanes->feed(std::array{LaneSet{bits_of({1, 4, 10}), bits_of({2, 3, 5, 7})}}, results);
      lanes->drain(results);
      Moves added;
      for (const LaneSet& family : results.unsolved) {
        added.push_back(moves_of(family.moves & ~bits_of({1, 4, 10})).at(0));
      }
      EXPECT_EQ(added, (Moves{2, 5, 3, 7}));
    }
  });
}

TEST(TakePeriods, APeriodBeyondMaxPilesIsUndecided) {
  for (const Moves& moves : {Moves{2, 4, 7}, Moves{2, 5, 7}, Moves{1}, Moves{3, 70, 73}}) {
    for (const Sequence sequence : all_sequences) {
      const Periodicity truth = literal_periodicity(moves, sequence, far);
      const int64_t needed = truth.preperiod + truth.period;
      for (const int64_t max_piles : {int64_t{1}, needed / 2, needed - 1, needed, needed + 1}) {
        const Periodicity expected = max_piles >= needed ? truth : Periodicity{-1, -1};
        EXPECT_EQ(search_period(moves, sequence, max_piles, never_stop), expected);
        EXPECT_EQ(in_lanes({moves}, moves.back(), sequence, max_piles)[0], expected);
      }
    }
  }
}

// These values seem to repeat for thousands of piles, until the largest move comes into play.
TEST(TakePeriods, APrefixThatRepeatsIsNoProof) {
  const Moves factorials{1, 2, 6, 24, 120, 720, 5040};
  const Periodicity truth = literal_periodicity(factorials, Sequence::grundy, far);
  EXPECT_GT(truth.preperiod + truth.period, 5040);
  EXPECT_EQ(search_period(factorials, Sequence::grundy, far, never_stop), truth);
  EXPECT_FALSE(search_period(factorials, Sequence::grundy, 5000, never_stop).decided());
}

TEST(TakePeriods, SearchesCrossManyStretches) {
  expect_literal_periods({{70, 201, 271}, {1, 40'000}, {5, 132, 300, 432}}, 40'000, 300'000);
}

TEST(TakePeriods, ALongSearchPolls) {
  testing::Watching stop(1);
  for (const Sequence sequence : all_sequences) {
    EXPECT_THROW(search_period({1, 10'000'000}, sequence, far, stop), Failure);
    EXPECT_THROW(search_period({7, 32, 38, 63, 70}, sequence, far, stop), Failure);
  }
}

TEST(TakePeriods, BlocksFollowTheAxis) {
  const MemoryRun run(periods_study(), periods_study().example.keys);
  ASSERT_GT(run.plan().blocks(), 2);
  EXPECT_EQ(run.audit(500), std::vector<std::string>{});
}

TEST(TakePeriods, TheAuditNoticesAWrongValue) {
  for (const char* dataset : {"preperiod", "period"}) {
    MemoryRun run(periods_study(), "moves = [[2, 4, 7], [1, 4, 10]]");
    run.change(dataset, 1, 11);
    EXPECT_EQ(run.audit(8).size(), 1) << dataset;
  }
}

TEST(TakePeriods, RefusesAnInfiniteSet) {
  EXPECT_THROW(testing::sweep_of(periods_study(), "moves = 'squares'"), BadInput);
}

}  // namespace
}  // namespace parlour::take
