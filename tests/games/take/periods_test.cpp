#include <gtest/gtest.h>

#include <numeric>

#include "core/errors.hpp"
#include "games/catalog.hpp"
#include "games/take/random_sets.hpp"
#include "games/take/search/period_batch.hpp"
#include "games/take/search/period_search.hpp"
#include "support/each_simd_target.hpp"
#include "support/memory_run.hpp"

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
  for (const int64_t largest : {1, 2, 3, 16, 17, 29, 30, 31, 32, 33, 50, 51, 52, 63, 64, 65, 130}) {
    // The longest jump and the largest values that this window allows.
    std::vector<Moves> sets{one_to(largest), {largest}};
    for (int i = 0; i < 70; ++i) sets.push_back(random.next(largest));
    expect_literal_periods(sets, largest, 5000);
  }
}

TEST(TakePeriods, GrundyValuesMayOutgrowEveryLane) {
  std::vector<Moves> sets;
  for (const int64_t largest : {15, 16, 31, 32, 63, 64, 300}) sets.push_back(one_to(largest));
  expect_literal_periods(sets, 300, far);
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
  const Poll stop = [](double) { throw Failure("stopped"); };
  for (const Sequence sequence : all_sequences) {
    EXPECT_THROW(search_period({1, 10'000'000}, sequence, far, stop), Failure);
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
