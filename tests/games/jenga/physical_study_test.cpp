#include "games/catalog.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "core/errors.hpp"
#include "games/catalog.hpp"
#include "games/jenga/physical/game.hpp"
#include "support/memory_run.hpp"

namespace parlour::jenga {
namespace {

using testing::MemoryRun;

const std::string usual_noise = "placement_sd_mm = 1\ndrag_sd_mm = 1\ntremor_sd_deg = 0.5\n";
const std::string no_noise = "placement_sd_mm = 0\ndrag_sd_mm = 0\ntremor_sd_deg = 0\n";
const std::string each_tower = "store = [\"turns\", \"fall_row\"]\n";
const std::string each_histogram = "store = [\"fall_turn_histogram\", \"looseness_histogram\"]\n";

// The figures are those of a separate program, with standard errors of 0.002 and 0.04.
TEST(PhysicalStudy, GivesTheKnownFiguresAtEighteenLayers) {
  const MemoryRun run(physical_study(), usual_noise + "towers = 100_000");
  EXPECT_NEAR(run.real("fall_chance", 0), 0.394, 3 * std::hypot(0.002, 0.0016));
  EXPECT_NEAR(run.real("mean_turns", 0), 53.81, 3 * std::hypot(0.04, 0.04));
}

TEST(PhysicalStudy, WithoutNoiseNothingFallsAndLengthsFollowTheExactStudy) {
  constexpr double towers = 20'000;
  const std::string axes = "layers = [1, 2, 3, 18]\nside_chance = [0, \"2/3\", 1]\n";
  const MemoryRun run(physical_study(), axes + no_noise + "towers = 2e4");
  for (const double chance : run.reals("fall_chance")) EXPECT_EQ(chance, 0);

  const std::vector<double> exact = MemoryRun(exact_study(), axes).reals("turns_probability");
  const std::vector<int64_t> counts = run.wholes("turns_histogram");
  ASSERT_EQ(counts.size(), exact.size());
  for (size_t bin = 0; bin < counts.size(); ++bin) {
    const double expected = towers * exact[bin];
    const double spread = 4.5 * std::sqrt(expected * std::abs(1 - exact[bin]));
    EXPECT_NEAR(static_cast<double>(counts[bin]), expected, expected == 0 ? 0 : spread + 2)
        << "bin " << bin;
  }
}

// Lengths do not depend on the policy, but the order of play does. With only sides taken, a row's
// density is the number of its side blocks, and the policies differ in it by 0.08 or more.
TEST(PhysicalStudy, EachPolicyEmptiesRowsAsInTheExactStudy) {
  constexpr int towers = 10'000;
  constexpr int turn = 4;
  constexpr int row = 2;
  for (const std::string policy : {"block", "row", "remaining"}) {
    const std::string axes = "layers = 3\nside_chance = 1\npolicy = \"" + policy + "\"\n";
    const MemoryRun exact(exact_study(), axes + "store = [\"row_density\"]");
    const auto model =
        physical::Model::at(testing::sweep_of(physical_study(), axes + no_noise + "towers = 1"), 0);
    double sides = 0;
    for (int tower = 0; tower < towers; ++tower) {
      const std::vector<physical::Move> moves = physical::play_game(model, tower).moves;
      sides += 2;
      for (int played = 0; played < turn; ++played) sides -= moves.at(played).row == row ? 1 : 0;
    }
    EXPECT_NEAR(sides / towers, exact.real("row_density", turn * 7 + row), 0.02) << policy;
  }
}

TEST(PhysicalStudy, AbsurdNoiseGivesFallsAndNoNaN) {
  const MemoryRun run(
      physical_study(),
      "mass_sd = [0, 9e18]\nplacement_sd_mm = [1000, 9e18]\ndrag_sd_mm = [0, 9e18]\n"
      "tremor_sd_deg = [0, 9e18]\ntowers = 50");
  for (const double chance : run.reals("fall_chance")) EXPECT_EQ(chance, 1);
  for (const char* dataset : {"mean_turns", "mean_turns_stderr", "first_player_win_chance"}) {
    for (const double value : run.reals(dataset)) EXPECT_EQ(value, 0);
  }
  EXPECT_TRUE(run.audit(16).empty());
}

TEST(PhysicalStudy, ExtremeThicknessAndClearanceGiveNoNaN) {
  const MemoryRun run(physical_study(),
                      usual_noise + each_histogram +
                          "layers = [1, 2, 9]\nthickness_sd_mm = [0, 1e-18, 2]\n"
                          "clearance_mm = [1e-18, 9e18]\nfirst_player = \"careful\"\n"
                          "second_player = \"feeling\"\ntowers = 40");
  for (const char* dataset : {"fall_chance", "mean_turns", "mean_turns_stderr"}) {
    for (const double value : run.reals(dataset)) EXPECT_TRUE(std::isfinite(value)) << dataset;
  }
  EXPECT_TRUE(run.audit(32).empty());
}

TEST(PhysicalStudy, RefusesNoiseThatIsMissingNegativeOrNotFinite) {
  for (const char* drag : {"", "drag_sd_mm = -0.1", "drag_sd_mm = inf", "drag_sd_mm = nan"}) {
    const std::string keys = "placement_sd_mm = 1\ntremor_sd_deg = 1\ntowers = 1\n";
    EXPECT_THROW(testing::sweep_of(physical_study(), keys + drag), BadInput) << drag;
  }
}

// The long run is cut within its points, and the short one between them.
TEST(PhysicalStudy, ATowerIsTheSameHoweverTheSweepIsCutAndHistogramsCountTheTowers) {
  const std::string keys = "placement_sd_mm = 4\ndrag_sd_mm = 3\ntremor_sd_deg = 2\n" + each_tower;
  const MemoryRun many_towers(physical_study(), keys + "layers = [3, 4]\ntowers = 140_000");
  const MemoryRun many_points(physical_study(),
                              keys + "layers = { from = 1, to = 200 }\ntowers = 30");
  for (const char* dataset : {"turns", "fall_row"}) {
    EXPECT_EQ(many_towers.wholes(dataset, {140'000, 140'030}),
              many_points.wholes(dataset, {90, 120}));
  }
  for (const MemoryRun* run : {&many_towers, &many_points}) {
    const int64_t points = run->sweep().points();
    EXPECT_GT(run->plan().blocks(), 1);
    for (const std::string dataset : {"turns", "fall_row"}) {
      const std::vector<int64_t> values = run->wholes(dataset);
      std::vector<int64_t> counts(run->size(dataset + "_histogram"));
      for (size_t i = 0; i < values.size(); ++i) {
        const size_t point = i / (values.size() / points);
        if (values[i] >= 0) ++counts.at(point * (counts.size() / points) + values[i]);
      }
      EXPECT_EQ(counts, run->wholes(dataset + "_histogram"));
    }
    EXPECT_TRUE(run->audit(8).empty());
  }
}

TEST(PhysicalStudy, MemoryDoesNotGrowWithTowers) {
  const auto bytes = [](const std::string& towers) {
    const Sweep sweep = testing::sweep_of(physical_study(), usual_noise + each_tower + towers);
    const Plan::Memory memory = physical_study().plan(sweep)->memory();
    return memory.block + memory.shared;
  };
  EXPECT_EQ(bytes("towers = 1e6"), bytes("towers = 1e12"));
}

TEST(PhysicalStudy, TheAuditNoticesAWrongValue) {
  for (const char* dataset :
       {"turns", "fall_row", "turns_histogram", "fall_row_histogram", "fall_chance"}) {
    MemoryRun run(physical_study(), usual_noise + each_tower + "towers = 20");
    run.change(dataset, 0, 1);
    EXPECT_FALSE(run.audit(1).empty()) << dataset;
  }
  for (const char* dataset : {"fall_turn_histogram", "looseness_histogram"}) {
    MemoryRun run(physical_study(),
                  usual_noise + each_histogram + "thickness_sd_mm = 0.2\ntowers = 20");
    run.change(dataset, 0, 1);
    EXPECT_FALSE(run.audit(1).empty()) << dataset;
  }
}

// The noise fells the tower at once, so that playing it literally is quick.
TEST(PhysicalStudy, TheAuditPlaysATallCarefulTowerOnlyIfItHasTheSamples) {
  MemoryRun run(physical_study(),
                usual_noise + each_tower +
                    "layers = 200\nthickness_sd_mm = 1\nfirst_player = 'careful'\ntowers = 1");
  run.change("turns", 0, 1);
  EXPECT_TRUE(run.audit(7).empty());
  EXPECT_FALSE(run.audit(8).empty());
}

}  // namespace
}  // namespace parlour::jenga
