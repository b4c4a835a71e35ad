#include <gtest/gtest.h>

#include <deque>
#include <vector>

#include "games/jenga/filled_cells.hpp"
#include "games/jenga/random/draws.hpp"
#include "games/jenga/random/game.hpp"
#include "games/jenga/random/tallies.hpp"
#include "support/each_simd_target.hpp"

namespace parlour::jenga {
namespace {

constexpr Policy policies[] = {Policy::block, Policy::row, Policy::remaining};

struct Counts {
  Counts(const RandomPoint& point, Range towers, bool with_rows)
      : histogram(6 * point.rows + 1), turns(towers.size(), -1), rows(with_rows ? point.rows : 0) {}
  LengthTally lengths() { return {histogram, turns}; }

  std::vector<int64_t> histogram;
  std::vector<int32_t> turns;
  RowTally rows;
};

void expect_literal_counts(int64_t rows, Policy policy, Fraction side_chance, Range towers) {
  const std::string name = std::to_string(rows) + " rows, policy " +
                           std::to_string(static_cast<int>(policy)) + ", " + side_chance.text();
  SCOPED_TRACE(name);
  const RandomPoint point(rows, policy, side_chance, StreamKey::of(name));
  const bool with_rows = rows <= most_rows_for_row_tally;
  Counts literal(point, towers, with_rows);
  tally_literally(point, towers, literal.lengths(), with_rows ? &literal.rows : nullptr);
  const auto check = [&] {
    Counts lengths(point, towers, false);
    tally_lengths(point, towers, lengths.lengths());
    EXPECT_EQ(lengths.turns, literal.turns);
    EXPECT_EQ(lengths.histogram, literal.histogram);
    if (!with_rows) return;
    Counts whole(point, towers, true);
    tally_lengths_and_rows(point, towers, whole.lengths(), whole.rows);
    EXPECT_EQ(whole.turns, literal.turns);
    EXPECT_EQ(whole.histogram, literal.histogram);
    EXPECT_TRUE(whole.rows == literal.rows);
  };
  // The tallest row tally is slow to clear and compare.
  rows == most_rows_for_row_tally ? check() : testing::on_each_simd_target(check);
}

// 4,200 towers are more than one batch on any target, and meet dozens of ties and doubtful picks.
TEST(JengaKernels, MatchTheRulesForEveryPolicyAndSideChance) {
  for (const Policy policy : policies) {
    for (const Fraction side_chance : {Fraction{0}, {1, 4097}, {1, 2}, {2, 3}, {1}}) {
      expect_literal_counts(17, policy, side_chance, {128, 4328});
    }
  }
}

TEST(JengaKernels, MatchTheRulesOnBothSidesOfEachCounterWidth) {
  for (const int64_t rows : {0, 1, 2, 3, 4, 5, 6, 21, 22, 43, 44, 85, 86}) {
    for (const Policy policy : policies) {
      expect_literal_counts(rows, policy, {7, 10}, {0, 70});
      expect_literal_counts(rows, policy, {1}, {0, 70});
    }
  }
}

// One tower more than a plane of each target. Games of a row or two end almost together.
TEST(JengaKernels, MatchTheRulesInBatchesOfSeveralPlanes) {
  for (const int64_t towers : {129, 257, 513}) {
    for (const Policy policy : policies) {
      for (const int64_t rows : {1, 2, 6, 22}) {
        expect_literal_counts(rows, policy, {3, 5}, {64, 64 + towers});
      }
    }
  }
  for (const Fraction side_chance : {Fraction{1, 7}, {1, 2}, {6, 7}}) {
    expect_literal_counts(1, Policy::block, side_chance, {0, 20'000});
  }
  // A total weight of 255 fills its byte.
  expect_literal_counts(most_ordered_rows, Policy::block, {9, 10}, {0, 513});
}

// The side chances give `remaining` a whole weight, a small ratio and neither.
TEST(JengaKernels, MatchTheRulesOverSeveralBatchesOfTallTowers) {
  constexpr int64_t rows = most_ordered_rows + 1;
  expect_literal_counts(rows, Policy::block, {2, 3}, {64, 2200});
  expect_literal_counts(rows, Policy::row, {0}, {0, 300});
  for (const Fraction side_chance : {Fraction{1}, {2, 3}, {37, 100}}) {
    expect_literal_counts(rows, Policy::remaining, side_chance, {0, 300});
  }
}

TEST(JengaKernels, MatchTheRulesOnBothSidesOfTheLargestSmallRatio) {
  for (const int64_t rows : {10, 11}) {
    expect_literal_counts(rows, Policy::remaining, {31, 32}, {0, 600});
    expect_literal_counts(rows, Policy::remaining, {32, 33}, {0, 600});
  }
}

TEST(JengaKernels, MatchTheRulesAtTheirLimits) {
  expect_literal_counts(most_rows_for_row_tally, Policy::block, {1}, {0, 2});
  expect_literal_counts(9, Policy::remaining, {largest_int64 - 1, largest_int64}, {0, 64});
  expect_literal_counts(270, Policy::remaining, {9, 10}, {0, 8});
  expect_literal_counts(most_rows_for_lengths, Policy::block, {2, 3}, {0, 2});
  for (const int64_t first : {(int64_t{1} << 32) - 64, (int64_t{1} << 38) - 64, int64_t{1} << 50}) {
    expect_literal_counts(17, Policy::block, {2, 3}, {first, first + 600});
  }
}

TEST(JengaKernels, MatchTheRulesAtRandomPoints) {
  Sfc64 random = Sfc64::of_group(StreamKey::of("cases"), 0, group_sides);
  const auto below = [&](int64_t count) { return static_cast<int64_t>(random.next() % count); };
  for (int trial = 0; trial < 40; ++trial) {
    const int64_t rows = below(40);
    const Policy policy = policies[below(3)];
    const Fraction side_chance = Fraction::reduced(below(1001), 1000);
    const int64_t first = towers_per_group * below(1000);
    expect_literal_counts(rows, policy, side_chance, {first, first + 1 + below(600)});
  }
}

// These meet some dozens of ties.
TEST(JengaKernels, MatchTheRulesWherePointsShareAPlane) {
  Sfc64 random = Sfc64::of_group(StreamKey::of("few towers"), 0, group_sides);
  const auto below = [&](int64_t count) { return static_cast<int64_t>(random.next() % count); };
  std::vector<FewTowers> points;
  const auto add = [&](int64_t rows, Fraction side_chance, int64_t first, int64_t towers) {
    points.push_back({{rows, Policy::block, side_chance, {random.next(), random.next()}},
                      {first, first + towers}});
  };
  for (int point = 0; point < 101; ++point) {
    add(below(25), Fraction::reduced(below(11), 10), towers_per_group * below(3),
        1 + below(point % 2 == 0 ? 2 : FewTowers::most));
  }
  add(most_rows_for_lengths, {1, 3}, 0, 1);
  add(17, {largest_int64 - 1, largest_int64}, (int64_t{1} << 38) - 64, FewTowers::most);

  std::vector<Counts> literal;
  for (const auto& [point, towers, lengths] : points)
    tally_literally(point, towers, literal.emplace_back(point, towers, false).lengths(), nullptr);
  testing::on_each_simd_target([&] {
    std::deque<Counts> found;
    for (auto& [point, towers, lengths] : points)
      lengths = found.emplace_back(point, towers, false).lengths();
    tally_lengths(points);
    for (size_t i = 0; i < points.size(); ++i) {
      EXPECT_EQ(found[i].turns, literal[i].turns) << "point " << i;
      EXPECT_EQ(found[i].histogram, literal[i].histogram) << "point " << i;
    }
  });
}

TEST(JengaKernels, FindEachFilledCellOfAHistogram) {
  testing::on_each_simd_target([] {
    for (int64_t size = 1; size <= 70; ++size) {
      for (int64_t cell = 0; cell < size; ++cell) {
        std::vector<int64_t> counts(size);
        counts[cell] = int64_t{1} << cell % 63;
        ASSERT_EQ(filled_cells(counts), cell < 64 ? uint64_t{1} << cell : 0) << size;
      }
    }
  });
}

// Each row owns a run of pick numbers, whose length over 2^32 is the row's chance.
TEST(JengaRules, NoRowsChanceIsOffByMoreThan2ToTheMinus31) {
  constexpr int64_t full_rows = 7;
  constexpr int64_t half_rows = 12;
  for (const double weight : {1.0, 5.0 / 3, 3.0}) {
    const auto place_of = [&](int64_t number) {
      const RowPick pick = pick_row(static_cast<uint32_t>(number), full_rows, half_rows, weight);
      return pick.rank + (pick.is_full ? half_rows : 0);
    };
    int64_t begin = 0;
    for (int64_t place = 0; place < half_rows + full_rows; ++place) {
      int64_t last = begin;
      for (int64_t step = int64_t{1} << 31; step > 0; step /= 2) {
        if (last + step <= UINT32_MAX && place_of(last + step) == place) last += step;
      }
      EXPECT_NEAR(static_cast<double>(last + 1 - begin) * 0x1p-32,
                  (place < half_rows ? 1 : weight) / (half_rows + weight * full_rows), 0x1p-31);
      begin = last + 1;
    }
    EXPECT_EQ(begin, int64_t{1} << 32);
  }
}

}  // namespace
}  // namespace parlour::jenga
