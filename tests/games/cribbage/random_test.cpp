#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "core/statistics.hpp"
#include "games/catalog.hpp"
#include "games/cribbage/parameters.hpp"
#include "games/cribbage/random/starts.hpp"
#include "support/each_simd_target.hpp"
#include "support/memory_run.hpp"

namespace parlour::cribbage {
namespace {

using testing::MemoryRun;

void expect_literal_tallies(const std::string& keys) {
  SCOPED_TRACE(keys);
  const Sweep sweep = testing::sweep_of(random_study(), keys);
  const int64_t starts = sweep.setting(keys::starts);
  std::vector counts(outcome_names.size(), std::vector<int64_t>(sweep.points()));
  std::vector<int64_t> histogram(256 * sweep.points());
  for (int64_t point = 0; point < sweep.points(); ++point) {
    const Stakes stakes = stakes_at(sweep, point);
    const StreamKey key = sweep.stream_key(point);
    const int64_t most = sweep.at(keys::max_amount, point);
    const int64_t limit =
        stakes.multiplier.is_whole() ? unlimited_games : sweep.setting(keys::max_games);
    for (int64_t start = 0; start < starts; ++start) {
      const auto [a, b] = random_start(key, most, start);
      const Fate fate = play(a, b, stakes, limit);
      ++counts[index_of(fate.outcome)][point];
      if (fate.period == 0) ++histogram[256 * point + std::min<int64_t>(fate.games, 255)];
    }
  }
  testing::on_each_simd_target([&] {
    const MemoryRun run(random_study(), keys);
    for (size_t i = 0; i < counts.size(); ++i) EXPECT_EQ(run.wholes(outcome_names[i]), counts[i]);
    EXPECT_EQ(run.wholes("games_histogram"), histogram);
    const Chance chance = chance_of(counts[0][0] + counts[1][0], starts);
    EXPECT_EQ(run.real("ending_chance", 0), chance.value);
    EXPECT_EQ(run.real("ending_chance_low95", 0), chance.low95);
    EXPECT_EQ(run.real("ending_chance_high95", 0), chance.high95);
  });
}

TEST(Random, CountsWhatTheRulesGiveItsStarts) {
  expect_literal_tallies(
      "multiplier = [2, 3, '3/2', '5/2']\nrounding = ['up', 'down']\nmax_amount = [60, 1, 5]\n"
      "starts = 2000\nmax_games = 20");
  expect_literal_tallies(
      "multiplier = [3, 10, '5/2', '13/6']\nrounding = 'nearest'\n"
      "max_amount = [2e4, 1e9, '2^62-1']\nstarts = 20000\nmax_games = 30");
}

TEST(Random, LongGamesShareTheLastBin) {
  const std::string keys = "multiplier = 2.01\nrounding = 'up'\nmax_amount = 1e12\nstarts = 500";
  expect_literal_tallies(keys);
  EXPECT_GT(MemoryRun(random_study(), keys).whole("games_histogram", 255), 100);
}

TEST(Random, PointsThatShareABlockOrSpanSeveralAreCountedAlike) {
  expect_literal_tallies("multiplier = [2, 3]\nmax_amount = { from = 1, to = 1100 }\nstarts = 3");
  const std::string split =
      "multiplier = 1.5\nrounding = 'down'\nmax_amount = [1e18, 9]\n"
      "starts = 2e5\nmax_games = 30";
  const MemoryRun run(random_study(), split);
  EXPECT_GT(run.plan().blocks(), 2);
  EXPECT_EQ(run.wholes("undecided"), (std::vector<int64_t>{200'000, 0}));
  EXPECT_EQ(run.wholes("cycle"), (std::vector<int64_t>{0, 200'000}));
}

// Tripling goes bust at once when a / (a + b) lies between 1/3 and 2/3: half of a square.
TEST(Random, HalfOfAllTriplingStartsGoBustInTheFirstGame) {
  const MemoryRun run(random_study(), "multiplier = 3\nmax_amount = 1e18\nstarts = 1e6");
  EXPECT_NEAR(static_cast<double>(run.whole("games_histogram", 1)), 5e5, 4 * 500);
}

// 2^64 is 4.5 times this. Without rejection, one parity would come 5 times in 9.
TEST(Random, AmountsAreUniformWhereManyDrawsAreRejected) {
  const auto most = static_cast<int64_t>((uint128_t{1} << 65) / 9);
  const StreamKey key = StreamKey::of("a point");
  const int64_t first = (int64_t{1} << 32) - 5;
  std::vector<int64_t> a(20'001);
  std::vector<int64_t> b(a.size());
  testing::on_each_simd_target([&] {
    draw_starts(key, most, first, a, b);
    for (int64_t i = 0; i < std::ssize(a); ++i) {
      ASSERT_EQ(std::pair(a[i], b[i]), random_start(key, most, first + i));
    }
  });
  for (const std::vector<int64_t>& amounts : {a, b}) {
    const auto odd = std::ranges::count_if(amounts, [](int64_t x) { return x % 2 == 1; });
    const auto high = std::ranges::count_if(amounts, [&](int64_t x) { return x > most / 2; });
    EXPECT_NEAR(static_cast<double>(odd), 10'000, 4 * std::sqrt(5000));
    EXPECT_NEAR(static_cast<double>(high), 10'000, 4 * std::sqrt(5000));
  }
}

TEST(Random, AuditNoticesAWrongValueInEachDataset) {
  const std::string keys =
      "multiplier = 3\nmax_amount = 100\nstarts = 1000\nstore = ['mean_games']";
  EXPECT_TRUE(MemoryRun(random_study(), keys).audit(4).empty());
  EXPECT_TRUE(MemoryRun(random_study(), random_study().example.keys).audit(3).empty());
  for (const Dataset& dataset : random_study().datasets) {
    MemoryRun run(random_study(), keys);
    if (!run.sweep().stores(dataset.name)) continue;
    run.change(dataset.name, 0, 1);
    EXPECT_FALSE(run.audit(4).empty()) << dataset.name;
  }
}

}  // namespace
}  // namespace parlour::cribbage
