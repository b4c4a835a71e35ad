#include <gmpxx.h>
#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <numeric>

#include "core/errors.hpp"
#include "games/catalog.hpp"
#include "games/jenga/exact/point.hpp"
#include "games/jenga/fairness/game_tree.hpp"
#include "games/jenga/parameters.hpp"
#include "games/jenga/turn_row_grid.hpp"
#include "support/each_simd_target.hpp"
#include "support/memory_run.hpp"

namespace parlour::jenga {
namespace {

using testing::MemoryRun;

const std::string every_rule_and_policy = R"(
rules = ["official", "open"]
policy = ["block", "row", "remaining"]
)";

TEST(JengaExact, GivesTheKnownLengths) {
  const MemoryRun run(exact_study(), "layers = [2, 3, 18]\nrules = [\"official\", \"open\"]");
  const int64_t turns = TurnRowGrid(run.sweep()).turns;
  const auto check = [&](int64_t point, double mean, double wins, double tolerance, Range lengths) {
    EXPECT_NEAR(run.real("mean_turns", point), mean, tolerance);
    EXPECT_NEAR(run.real("first_player_win_chance", point), wins, tolerance);
    double variance = 0;
    for (int64_t turn = 0; turn < turns; ++turn) {
      const double chance = run.real("turns_probability", point * turns + turn);
      if (turn < lengths.begin || turn >= lengths.end) {
        EXPECT_EQ(chance, 0);
      } else if (turn == lengths.begin || turn == lengths.end - 1) {
        EXPECT_GT(chance, 0);
      }
      variance += chance * std::pow(static_cast<double>(turn) - mean, 2);
    }
    return std::sqrt(variance);
  };
  check(0, 5.0 / 3, 1.0 / 3, 1e-15, {1, 3});
  check(2, 430.0 / 81, 44.0 / 81, 1e-14, {2, 9});
  EXPECT_NEAR(check(4, 61.5625, 0.5, 5e-5, {25, 99}), 6.4144, 5e-5);
  EXPECT_NEAR(check(5, 65.3125, 0.5, 5e-5, {26, 105}), 6.6088, 5e-5);
  EXPECT_EQ(run.real("closed_form_turns", 5), 67.5);
  EXPECT_EQ(run.real("closed_form_rows", 5), 40.5);
}

TEST(JengaExact, GivesTheKnownDensities) {
  const MemoryRun run(exact_study(), every_rule_and_policy +
                                         R"(store = ["row_density", "closed_form_row_density"])");
  const TurnRowGrid grid(run.sweep());
  const auto cell = [&](int64_t policy) { return (3 + policy) * grid.cells() + 30 * grid.rows; };
  EXPECT_NEAR(run.real("row_density", cell(0)), 0.447054, 5e-7);
  EXPECT_NEAR(run.real("row_density", cell(1)), 0.405458, 5e-7);
  EXPECT_NEAR(run.real("row_density", cell(2)), 0.421847, 5e-7);
  EXPECT_NEAR(run.real("closed_form_row_density", cell(0)), 0.436584, 5e-7);
}

// Every tower that can arise, row by row, in exact fractions.
struct Enumeration {
  Enumeration(const ExactPoint& point, const TurnRowGrid& grid)
      : endings(grid.turns), densities(grid.cells()) {
    const mpq_class side(point.side_chance.text());
    const std::map<Policy, mpq_class> full_weights{
        {Policy::block, 3}, {Policy::row, 1}, {Policy::remaining, 1 + side}};
    const std::map<char, mpq_class> weights{
        {'F', full_weights.at(point.policy)}, {'H', 1}, {'.', 0}};
    const std::map<char, mpq_class> to_come{{'F', 1 + side}, {'H', 1}, {'.', 0}};

    std::map<std::string, mpq_class> towers{{std::string(point.rows, 'F'), 1}};
    for (int64_t turn = 0; !towers.empty(); ++turn) {
      std::map<std::string, mpq_class> next;
      for (const auto& [tower, chance] : towers) {
        mpq_class total = 0;
        for (const char row : tower) total += weights.at(row);
        if (total == 0) endings[turn] += chance;
        for (size_t row = 0; row < tower.size(); ++row) {
          if (tower[row] == '.') continue;
          densities[turn * grid.rows + row] += chance * to_come.at(tower[row]);
          const mpq_class picked = chance * weights.at(tower[row]) / total;
          const mpq_class to_half = tower[row] == 'F' ? side : 0;
          std::string after = turn % 3 == 2 ? tower + 'F' : tower;
          after[row] = 'H';
          if (to_half != 0) next[after] += picked * to_half;
          after[row] = '.';
          if (to_half != 1) next[after] += picked * (1 - to_half);
        }
      }
      towers = std::move(next);
    }
  }

  std::vector<mpq_class> endings;
  std::vector<mpq_class> densities;
};

void expect_same(const MemoryRun& run, std::string_view dataset, int64_t point,
                 const std::vector<mpq_class>& exact) {
  const int64_t size = std::ssize(exact);
  const std::vector<double> found = run.reals(dataset, {point * size, (point + 1) * size});
  for (int64_t i = 0; i < size; ++i) {
    ASSERT_NEAR(found[i], exact[i].get_d(), 1e-14 * exact[i].get_d())
        << dataset << " value " << i << " at " << run.sweep().point_text(point);
  }
}

TEST(JengaExact, MatchesAFullEnumerationInFractions) {
  const MemoryRun run(exact_study(), every_rule_and_policy + R"(
layers = [1, 2, 3, 5]
side_chance = [0, 0.3, "2/3", 1]
store = ["row_density"])");
  for (int64_t point = 0; point < run.sweep().points(); ++point) {
    const Enumeration all(ExactPoint::of(run.sweep(), point), TurnRowGrid(run.sweep()));
    expect_same(run, "turns_probability", point, all.endings);
    expect_same(run, "row_density", point, all.densities);
  }
}

// Renewal theory gives the limit of the mean: see docs/methods/jenga.md.
TEST(JengaExact, TallTowersFallShortOfTheClosedFormByAConstant) {
  const MemoryRun run(exact_study(), "layers = [1000, 10000]\nside_chance = [0.1, \"2/3\", 1]");
  for (int64_t point = 0; point < 6; ++point) {
    const double s = ExactPoint::of(run.sweep(), point).side();
    EXPECT_NEAR(run.real("closed_form_turns", point) - run.real("mean_turns", point),
                (1 + s) * (3 - s) / ((2 - s) * (2 - s)), 1e-8);
  }
  EXPECT_EQ(run.audit(6), std::vector<std::string>{});
}

TEST(JengaExact, TheRecurrenceMatchesTheGammaFormula) {
  const MemoryRun run(exact_study(),
                      "layers = [1, 2, 4, 7, 18, 40]\nstore = [\"closed_form_row_density\"]");
  const TurnRowGrid grid(run.sweep());
  const std::vector<double> densities = run.reals("closed_form_row_density");
  for (int64_t cell = 0; cell < std::ssize(densities); ++cell) {
    const int64_t rows = starting_rows_at(run.sweep(), cell / grid.cells());
    const int64_t turn = cell % grid.cells() / grid.rows;
    const int64_t playable_at = 3 * std::max<int64_t>(cell % grid.rows - rows + 1, 0);
    const bool has_run_out = turn > 0 && 15 * rows - 4 * (turn - 1) <= 9;
    if (turn < playable_at || has_run_out) {
      ASSERT_EQ(densities[cell], 0) << cell;
      continue;
    }
    const double a = 3.75 * static_cast<double>(rows) - static_cast<double>(playable_at);
    const auto k = static_cast<double>(turn - playable_at);
    const double logarithm = std::lgamma(a - 1.25) + std::lgamma(a - k + 1) - std::lgamma(a + 1) -
                             std::lgamma(a - k - 1.25);
    ASSERT_NEAR(densities[cell], 5.0 / 3 * std::exp(logarithm), 1e-11 * densities[cell]) << cell;
  }
}

TEST(JengaExact, TheAuditPassesARightRunAndCatchesAWrongValue) {
  const std::string keys = "policy = \"remaining\"\nstore = [\"row_density\"]\nlayers = ";
  for (const std::string layers : {"12", "40"}) {
    MemoryRun run(exact_study(), keys + layers);
    EXPECT_EQ(run.audit(8), std::vector<std::string>{});
    for (const std::string dataset : {"row_density", "turns_probability", "mean_turns"}) {
      run.change(dataset, run.size(dataset) / 2, 1e-6);
      EXPECT_FALSE(run.audit(1).empty()) << dataset;
      run.change(dataset, run.size(dataset) / 2, -1e-6);
    }
  }
}

TEST(JengaExact, DensitiesHaveTheSameBitsOnEveryTarget) {
  const std::string keys = "layers = [2, 23]\nside_chance = 0.3\nstore = [\"row_density\"]";
  const std::vector<double> usual = MemoryRun(exact_study(), keys).reals("row_density");
  testing::on_each_simd_target(
      [&] { EXPECT_EQ(MemoryRun(exact_study(), keys).reals("row_density"), usual); });
}

TEST(JengaExact, RefusesDensitiesPastTheLimit) {
  EXPECT_THROW(MemoryRun(exact_study(), "layers = 301\nstore = [\"row_density\"]"), BadInput);
}

// Zwick, "Jenga", SODA 2002.
TEST(JengaFairness, PerfectPlayFollowsZwicksTheorem) {
  const MemoryRun run(fairness_study(),
                      "layers = { from = 1, to = 200 }\nrules = [\"official\", \"open\"]");
  for (int64_t layers = 1; layers <= 200; ++layers) {
    const int64_t point = 2 * (layers - 1);
    const bool wins = layers == 2 || (layers >= 4 && layers % 3 != 0);
    EXPECT_EQ(run.real("first_player_win_chance", point), wins ? 1 : 0) << layers;
    EXPECT_EQ(run.whole("grundy", point), layers == 1 ? 0 : layers % 3) << layers;
    // An open tower plays as an official one with another layer.
    EXPECT_EQ(run.whole("grundy", point + 1), (layers + 1) % 3) << layers;
  }
}

TEST(JengaFairness, MatchesASearchOfEveryMove) {
  // The tall tower makes the blocks small, so that there are several.
  const MemoryRun run(fairness_study(), R"(
layers = [1, 2, 3, 4, 5, 6, 11, 400]
rules = ["open", "official"]
random_move_first = [0, 0.05, 0.5, 1]
random_move_second = [0, "1/3", 0.9, 1])");
  ASSERT_GT(run.plan().blocks(), 3);
  const Sweep& sweep = run.sweep();
  for (int64_t point = 0; sweep.at(keys::layers, point) < 400; ++point) {
    GameTree tree({sweep.at(keys::random_move_first, point).to_double(),
                   sweep.at(keys::random_move_second, point).to_double()});
    const TowerPosition start{starting_rows_at(sweep, point)};
    EXPECT_NEAR(run.real("first_player_win_chance", point), tree.chance_of_player_to_move(start),
                1e-13)
        << sweep.point_text(point);
    EXPECT_EQ(run.whole("grundy", point / 16), tree.grundy(start));
  }
}

TEST(JengaFairness, WhollyRandomPlayIsThePolicyBlock) {
  const std::string layers = "layers = { from = 1, to = 20 }\n";
  const MemoryRun exact(exact_study(), layers);
  const MemoryRun fair(fairness_study(), layers + "random_move_first = 1\nrandom_move_second = 1");
  for (int64_t point = 0; point < 20; ++point) {
    EXPECT_NEAR(fair.real("first_player_win_chance", point),
                exact.real("first_player_win_chance", point), 1e-14);
  }
}

TEST(JengaFairness, TheAuditCatchesAWrongValue) {
  MemoryRun run(fairness_study(), "layers = 8\nrandom_move_first = 0.2");
  EXPECT_TRUE(run.audit(1).empty());
  run.change("first_player_win_chance", 0, 1e-9);
  EXPECT_EQ(run.audit(1).size(), 1);
  run.change("grundy", 0, 1);
  EXPECT_EQ(run.audit(1).size(), 2);
}

}  // namespace
}  // namespace parlour::jenga
