#include "games/catalog.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "core/errors.hpp"
#include "games/catalog.hpp"
#include "games/jenga/random/game.hpp"
#include "games/jenga/turn_row_grid.hpp"
#include "support/memory_run.hpp"

namespace parlour::jenga {
namespace {

using testing::MemoryRun;

const std::string with_density = "\nstore = [\"row_density\"]\n";

// Pearson's statistic in standard deviations above its mean, with the rare lengths pooled.
double excess_chi_square(const std::vector<int64_t>& counts, const std::vector<double>& chances,
                         double towers) {
  double statistic = 0, cells = 0, found = 0, expected = 0;
  for (size_t turn = 0; turn < counts.size(); ++turn) {
    if (chances[turn] == 0 && counts[turn] != 0) return INFINITY;
    found += static_cast<double>(counts[turn]);
    expected += chances[turn] * towers;
    if (expected < 20) continue;
    statistic += (found - expected) * (found - expected) / expected;
    cells += 1;
    found = expected = 0;
  }
  return (statistic - cells) / std::sqrt(2 * cells);
}

void expect_exact_distributions(const std::string& axes, int64_t towers) {
  const MemoryRun exact(exact_study(), axes + with_density);
  const MemoryRun run(random_study(), axes + with_density + "towers = " + std::to_string(towers));
  const TurnRowGrid grid(run.sweep());
  const auto n = static_cast<double>(towers);
  for (int64_t point = 0; point < run.sweep().points(); ++point) {
    SCOPED_TRACE(run.sweep().point_text(point));
    const Range turns{point * grid.turns, (point + 1) * grid.turns};
    EXPECT_LT(excess_chi_square(run.wholes("turns_histogram", turns),
                                exact.reals("turns_probability", turns), n),
              5);

    const Range cells{point * grid.cells(), (point + 1) * grid.cells()};
    const std::vector<double> means = run.reals("row_density", cells);
    const std::vector<double> errors = run.reals("row_density_stderr", cells);
    const std::vector<double> truths = exact.reals("row_density", cells);
    for (size_t cell = 0; cell < means.size(); ++cell) {
      // The last term is for cells that only a few towers reach, or only a few miss.
      const double allowed = truths[cell] == 0 ? 0 : 5.5 * errors[cell] + 30 / n;
      if (std::abs(means[cell] - truths[cell]) <= allowed) continue;
      FAIL() << "cell " << cell << " has " << means[cell] << ", not " << truths[cell];
    }
  }
}

TEST(JengaRandom, AgreesWithTheExactStudyForEveryRuleAndPolicy) {
  expect_exact_distributions(R"(layers = [1, 2, 3, 9]
rules = ["official", "open"]
policy = ["block", "row", "remaining"]
side_chance = [0, 0.15, "2/3", 1])",
                             5000);
}

TEST(JengaRandom, AgreesWithTheExactStudyOnBothSidesOfEachCounterWidth) {
  const std::string both_rules = "\nrules = [\"official\", \"open\"]";
  expect_exact_distributions(
      "layers = 22\nside_chance = [0.4, 1]\npolicy = \"remaining\"" + both_rules, 10'000);
  expect_exact_distributions("layers = 86" + both_rules, 4000);
}

TEST(JengaRandom, GivesTheKnownValuesFromManyBlocks) {
  const MemoryRun run(random_study(), "rules = \"open\"\ntowers = 6e5" + with_density);
  ASSERT_GT(run.plan().blocks(), 1);
  const double error = run.real("mean_turns_stderr", 0);
  EXPECT_NEAR(run.real("mean_turns", 0), 65.3125, 4 * error);
  EXPECT_NEAR(error * std::sqrt(6e5), 6.6088, 0.03);
  EXPECT_NEAR(run.real("first_player_win_chance", 0), 0.5, 0.0026);
  const int64_t cell = 30 * TurnRowGrid(run.sweep()).rows;
  EXPECT_NEAR(run.real("row_density", cell), 0.447054, 4 * run.real("row_density_stderr", cell));
}

// Of 2,000 intervals, 1,900 should cover, with a standard deviation of 10.
TEST(JengaRandom, IntervalsCoverTheTruth95TimesIn100) {
  const std::string axes = "layers = 4\nside_chance = { from = 0.3, to = 0.7, count = 2000 }";
  const MemoryRun exact(exact_study(), axes + with_density);
  const MemoryRun run(random_study(), axes + with_density + "towers = 1000");
  const TurnRowGrid grid(run.sweep());
  const auto covers = [&](const std::string& mean, int64_t at) {
    return std::abs(run.real(mean, at) - exact.real(mean, at)) <=
           1.96 * run.real(mean + "_stderr", at);
  };
  int means = 0, densities = 0, chances = 0;
  for (int64_t point = 0; point < 2000; ++point) {
    means += covers("mean_turns", point) ? 1 : 0;
    densities += covers("row_density", point * grid.cells() + 2 * grid.rows + 1) ? 1 : 0;
    const double truth = exact.real("first_player_win_chance", point);
    chances += run.real("first_player_win_chance_low95", point) <= truth &&
                       truth <= run.real("first_player_win_chance_high95", point)
                   ? 1
                   : 0;
  }
  EXPECT_NEAR(means, 1900, 35);
  EXPECT_NEAR(densities, 1900, 35);
  EXPECT_NEAR(chances, 1900, 35);
}

// Towers that share a generator must be as unrelated as any others.
TEST(JengaRandom, NeighbouringTowersAreUncorrelated) {
  constexpr int64_t towers = 100'000;
  const RandomPoint point(2, Policy::row, {1, 2}, StreamKey::of("neighbours"));
  std::vector<BlockTaken> firsts;
  for (int64_t tower = 0; tower < towers + 64; ++tower)
    firsts.push_back(play_tower(point, tower)[0]);
  for (int64_t lag = 1; lag <= 64; ++lag) {
    int64_t same_row = 0, same_kind = 0;
    for (int64_t tower = 0; tower < towers; ++tower) {
      same_row += firsts[tower].row == firsts[tower + lag].row ? 1 : 0;
      same_kind += firsts[tower].slot % 2 == firsts[tower + lag].slot % 2 ? 1 : 0;
    }
    EXPECT_LT(std::abs(2 * same_row - towers), 4.5 * std::sqrt(towers)) << lag;
    EXPECT_LT(std::abs(2 * same_kind - towers), 4.5 * std::sqrt(towers)) << lag;
  }
}

TEST(JengaRandom, ATowerDependsOnlyOnTheSeedItsPointAndItsNumber) {
  const std::string with_turns = "\nstore = [\"turns\"]";
  const MemoryRun alone(random_study(), "layers = 7\ntowers = 100" + with_turns);
  const MemoryRun among_others(
      random_study(), "layers = [3, 7, 9]\ntowers = 333\nstore = [\"turns\", \"row_density\"]");
  const MemoryRun cut_up(random_study(), "layers = 7\ntowers = 1.1e6" + with_turns);
  ASSERT_GT(cut_up.plan().blocks(), 1);
  EXPECT_EQ(alone.wholes("turns"), among_others.wholes("turns", {333, 433}));
  EXPECT_EQ(alone.wholes("turns"), cut_up.wholes("turns", {0, 100}));
  EXPECT_EQ(cut_up.audit(50), std::vector<std::string>{});
  EXPECT_NE(alone.wholes("turns"),
            MemoryRun(random_study(), "layers = 7\ntowers = 100" + with_turns, 1).wholes("turns"));
}

TEST(JengaRandom, WhatIsStoredChangesNoValue) {
  const std::string keys = "layers = [5, 30]\ntowers = 3e5\n";
  const MemoryRun lengths(random_study(), keys);
  const MemoryRun densities(random_study(), keys + with_density);
  EXPECT_EQ(lengths.wholes("turns_histogram"), densities.wholes("turns_histogram"));
  EXPECT_EQ(lengths.reals("mean_turns_stderr"), densities.reals("mean_turns_stderr"));
}

TEST(JengaRandom, OneTowerHasNoStandardError) {
  const MemoryRun run(random_study(), "towers = 1" + with_density);
  EXPECT_TRUE(std::isnan(run.real("mean_turns_stderr", 0)));
  EXPECT_TRUE(std::isnan(run.real("row_density_stderr", 0)));
  EXPECT_EQ(run.real("row_density_stderr", 17), 0);  // not yet playable
}

TEST(JengaRandom, TheAuditCatchesAWrongValue) {
  for (const std::string dataset : {"turns", "turns_histogram"}) {
    MemoryRun run(random_study(), "towers = 60\nstore = [\"turns\", \"row_density\"]");
    EXPECT_EQ(run.audit(2), std::vector<std::string>{});
    run.change(dataset, 59, 1);
    EXPECT_EQ(run.audit(1).size(), 1);
  }
}

TEST(JengaRandom, RefusesWhatIsPastItsLimits) {
  EXPECT_THROW(MemoryRun(random_study(), "layers = 1001\ntowers = 1" + with_density), BadInput);
  EXPECT_THROW(MemoryRun(random_study(), "layers = { from = 1, to = 1e4 }\ntowers = 1e15"),
               BadInput);
}

}  // namespace
}  // namespace parlour::jenga
