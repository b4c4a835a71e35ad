// GLPK referees the rule for falls. It sees only the separate blocks, in table coordinates, and
// looks for contact forces that push and never pull, act along gravity, and balance every block.
#include <fmt/format.h>
#include <glpk.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "games/catalog.hpp"
#include "games/jenga/physical/game.hpp"
#include "support/memory_run.hpp"

namespace parlour::jenga::physical {
namespace {

struct Block {
  int row;
  double mass;
  double x, y;
  double half_x, half_y;
};

std::vector<Block> blocks_of(const Game& game) {
  std::vector<Block> blocks;
  double x = 0;
  double y = 0;
  for (int row = 0; row < std::ssize(game.rows); ++row) {
    x += game.rows[row].offset[0];
    y += game.rows[row].offset[1];
    for (int slot = 0; slot < 3; ++slot) {
      const double mass = game.rows[row].mass[slot];
      const double aside = 25.0 * (slot - 1);
      if (mass == 0) continue;
      blocks.push_back(row % 2 == 0 ? Block{row, mass, x, y + aside, 37.5, 12.5}
                                    : Block{row, mass, x + aside, y, 12.5, 37.5});
    }
  }
  return blocks;
}

// The unknowns are the forces at the corners of each overlap. Each block has three equations: its
// weight, and two moments about its centre.
class Balance {
 public:
  Balance(const std::vector<Block>& blocks, Pair tilt) : blocks_(blocks), tilt_(tilt) {
    glp_add_rows(problem_.get(), 3 * static_cast<int>(blocks.size()));
    for (int upper = 0; upper < std::ssize(blocks); ++upper) {
      for (int equation = 0; equation < 3; ++equation) {
        const double value = equation == 0 ? blocks[upper].mass : 0;
        glp_set_row_bnds(problem_.get(), 3 * upper + equation + 1, GLP_FX, value, value);
      }
      if (blocks[upper].row == 0) add_overlap(upper, table);
      for (int lower = 0; lower < upper; ++lower) {
        if (blocks[lower].row + 1 == blocks[upper].row) add_overlap(upper, lower);
      }
    }
  }

  bool is_possible() {
    glp_smcp options;
    glp_init_smcp(&options);
    options.msg_lev = GLP_MSG_OFF;
    options.meth = GLP_DUALP;
    options.presolve = GLP_ON;
    const int code = glp_simplex(problem_.get(), &options);
    EXPECT_TRUE(code == 0 || code == GLP_ENOPFS) << "GLPK gave up with code " << code;
    return code == 0 && glp_get_status(problem_.get()) == GLP_OPT;
  }

 private:
  static constexpr int table = -1;

  void add_overlap(int upper, int lower) {
    const Block& a = blocks_[upper];
    const Block& b = lower == table ? a : blocks_[lower];
    const std::array xs{std::max(a.x - a.half_x, b.x - b.half_x),
                        std::min(a.x + a.half_x, b.x + b.half_x)};
    const std::array ys{std::max(a.y - a.half_y, b.y - b.half_y),
                        std::min(a.y + a.half_y, b.y + b.half_y)};
    if (xs[0] >= xs[1] || ys[0] >= ys[1]) return;
    for (const double x : xs) {
      for (const double y : ys) {
        // GLPK counts from 1. The line of the force is followed to each block's mid-height.
        const std::array equations{0,
                                   3 * upper + 1,
                                   3 * upper + 2,
                                   3 * upper + 3,
                                   3 * lower + 1,
                                   3 * lower + 2,
                                   3 * lower + 3};
        const std::array<double, 7> factors{0,
                                            1,
                                            (x - 7.5 * tilt_[0] - a.x) / 25,
                                            (y - 7.5 * tilt_[1] - a.y) / 25,
                                            -1,
                                            -(x + 7.5 * tilt_[0] - b.x) / 25,
                                            -(y + 7.5 * tilt_[1] - b.y) / 25};
        const int force = glp_add_cols(problem_.get(), 1);
        glp_set_col_bnds(problem_.get(), force, GLP_LO, 0, 0);
        glp_set_mat_col(problem_.get(), force, lower == table ? 3 : 6, equations.data(),
                        factors.data());
      }
    }
  }

  const std::vector<Block>& blocks_;
  Pair tilt_;
  std::unique_ptr<glp_prob, void (*)(glp_prob*)> problem_{glp_create_prob(), glp_delete_prob};
};

// Whether some side block's centre lies beyond the ends of the blocks below it.
bool has_overhang(const Game& game) {
  for (int row = 1; row < std::ssize(game.rows); ++row) {
    const double offset = game.rows[row].offset[across_axis(row)];
    if (std::abs(offset) > 12.5 && game.rows[row].mass[offset < 0 ? 0 : 2] > 0) return true;
  }
  return false;
}

struct Disagreements {
  int fallen_but_balanced = 0;
  int standing_but_unbalanced = 0;
  int with_overhang = 0;     // of the latter
  double widest_margin = 0;  // of those with no overhang
};

// Judges the last positions of games that fell, and for each the position at the check before,
// which stood but tends to be near the limit.
Disagreements judge(int positions, int layers, double millimetres, double degrees) {
  const std::string keys = fmt::format(
      "layers = {0}\nplacement_sd_mm = {1}\ndrag_sd_mm = {1}\ntremor_sd_deg = {2}\ntowers = 1",
      layers, millimetres, degrees);
  const Model model = Model::at(testing::sweep_of(physical_study(), keys, 1), 0);
  Disagreements found;
  for (int tower = 0, judged = 0; judged < positions; ++tower) {
    Game standing;
    const Game last = play_game(model, tower, [&](const Game& game) {
      if (!game.ending.fell()) standing = game;
    });
    if (!last.ending.fell() || standing.rows.empty()) continue;
    judged += 2;
    if (Balance(blocks_of(last), last.tilt).is_possible()) ++found.fallen_but_balanced;
    if (Balance(blocks_of(standing), standing.tilt).is_possible()) continue;
    ++found.standing_but_unbalanced;
    if (has_overhang(standing)) {
      ++found.with_overhang;
    } else {
      found.widest_margin =
          std::max(found.widest_margin, least_margin(standing.rows, standing.tilt));
    }
  }
  return found;
}

TEST(PhysicalForces, AgreeOnTenThousandPositionsOfLowTowers) {
  const Disagreements found = judge(10'000, 4, 2, 4);
  EXPECT_EQ(found.fallen_but_balanced, 0);
  EXPECT_LT(found.standing_but_unbalanced, 50);  // 1% of those that stand
}

TEST(PhysicalForces, AgreeOnTowersOfTheUsualHeight) {
  const Disagreements found = judge(200, 18, 1, 0.5);
  EXPECT_EQ(found.fallen_but_balanced, 0);
  EXPECT_EQ(found.standing_but_unbalanced, 0);
}

TEST(PhysicalForces, DifferWhereBlocksOverhang) {
  const Disagreements found = judge(400, 5, 8, 2);
  EXPECT_EQ(found.fallen_but_balanced, 0);
  EXPECT_GT(found.with_overhang, 20);
  EXPECT_LE(found.standing_but_unbalanced - found.with_overhang, 2);
}

// The table in docs/methods/jenga-physical.md. It takes a few minutes.
TEST(PhysicalForces, DISABLED_Table) {
  for (const auto& [millimetres, degrees] : {std::pair{1.0, 0.5}, {2, 1}, {4, 1}, {8, 1}}) {
    const Disagreements found = judge(10'000, 18, millimetres, degrees);
    EXPECT_EQ(found.fallen_but_balanced, 0);
    fmt::print(
        "{} mm, {} degrees: {} standing positions have no balance; {} of them have an overhang, "
        "and the others a margin of at most {:.2f} mm\n",
        millimetres, degrees, found.standing_but_unbalanced, found.with_overhang,
        found.widest_margin);
  }
}

}  // namespace
}  // namespace parlour::jenga::physical
