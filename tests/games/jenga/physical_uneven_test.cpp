// Uneven blocks and skilled players: the literal rules, and the figures of a separate program.
#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "games/jenga/physical/game.hpp"
#include "games/jenga/physical/kernel.hpp"
#include "games/jenga/physical/players.hpp"

namespace parlour::jenga::physical {
namespace {

using Three = std::array<float, 3>;

Model uneven_model(Player first, Player second) {
  return {StreamKey::of("uneven"), 18, 3, 1431655765, 0.07F, 1, 1, 0.00872665F, 0.17F, 0.05F,
          {first, second}};
}

void expect_resting(const Three& tops, float slope, const Three& gaps) {
  const Resting resting = resting_on(tops);
  EXPECT_FLOAT_EQ(resting.slope, slope);
  for (const int slot : {0, 1, 2}) {
    if (tops[slot] == missing) continue;
    EXPECT_EQ(resting.gap[slot], gaps[slot]) << slot;
  }
}

TEST(PhysicalResting, AnEdgeRestsInOneOfThreeWays) {
  expect_resting({15, 16, 14}, 0, {1, 0, 2});
  expect_resting({16, 16, 14}, 0, {0, 0, 2});
  expect_resting({16, 14, 15}, 1.F / 50, {0, 1.5F, 0});
  expect_resting({13, 15, 16}, -1.F / 25, {1, 0, 0});
  expect_resting({15, missing, 16}, -1.F / 50, {});
  expect_resting({16, 15, missing}, 1.F / 25, {});
  expect_resting({missing, 16, 15}, 0, {0, 0, 1});
  expect_resting({missing, 15, missing}, 0, {});
}

TEST(PhysicalResting, AGapOfJustTheClearanceIsLooseAndAMissingBlockIsNot) {
  const Row row{.mass = {1, 1, 0}, .excess = {0, 0.25F, 9}};
  EXPECT_TRUE(is_loose(row, 0, 0.25F));
  EXPECT_FALSE(is_loose(row, 0, std::nextafter(0.25F, 1.F)));
  EXPECT_FALSE(is_loose(row, 2, 0.25F));
}

TEST(PhysicalResting, LeansAddUpAndMoveOnlyTheCentresOfMass) {
  const Row sloping{.mass = {1, 1, 1}, .excess = {1, -1, 0}};
  std::vector<Row> rows(4, sloping);
  lean_rows(rows);
  const double slope = 1.F / 50;
  EXPECT_EQ(rows[3].lean, (std::array{slope, 2 * slope}));
  const Support support = support_of(rows, {}, 1);
  EXPECT_NEAR(support.line[0], (0 + 7.5 + (15 + 7.5)) * slope / 3, 1e-12);
  EXPECT_NEAR(support.line[1], (7.5 + (15 + 7.5) + (30 + 2 * 7.5)) * slope / 3, 1e-12);
  EXPECT_EQ(support.contact[1].high, 37.5);
}

TEST(PhysicalPlayers, ACarefulOneRelievesTheWeakestRowAndBreaksTiesLow) {
  const Model model = uneven_model(Player::careful, Player::careful);
  const Row whole{.mass = {1, 1, 1}};
  std::vector<Row> rows{{.mass = {0, 1, 0}}, whole, whole, whole};
  const auto taken = [&] {
    return careful_block(model, rows, legal_moves(std::span(rows).first(3)));
  };
  EXPECT_EQ(taken(), (Move{1, 0}));  // all leave 12.5 mm
  rows[2].offset[1] = 6;
  EXPECT_EQ(taken(), (Move{2, 2}));
  rows[1].excess = {0, 1, 1};
  lean_rows(rows);
  EXPECT_EQ(taken(), (Move{1, 0}));  // the only loose one

  rows.push_back({});
  EXPECT_EQ(careful_slot(rows, 1), 0);
  rows[2].offset[1] = -6;
  EXPECT_EQ(careful_slot(rows, 1), 2);
}

TEST(PhysicalPlayers, SkilledOnesTakeLooseBlocksWhichDragNothingAndKeepTheirThickness) {
  const Model model = uneven_model(Player::feeling, Player::careful);
  int loose_taken = 0;
  for (int64_t tower = 0; tower < 20; ++tower) {
    std::vector<Row> before = starting_tower(model, tower);
    float in_hand = 0;
    play_game(model, tower, [&](const Game& game) {
      const auto [row, slot] = game.moves.back();
      if (game.block_in_hand) {
        const auto was_loose = [&](Move move) {
          return is_loose(before[move.row], move.slot, 0.05F);
        };
        const auto legal = legal_moves(std::span(before).first(17 + game.ending.turns / 3));
        EXPECT_EQ(was_loose({row, slot}), std::ranges::any_of(legal, was_loose));
        EXPECT_EQ(was_loose({row, slot}), game.rows[row + 1].offset == before[row + 1].offset);
        loose_taken += was_loose({row, slot}) ? 1 : 0;
        in_hand = before[row].excess[slot];
      } else {
        EXPECT_EQ(std::ranges::count(game.rows.back().excess, in_hand), 1);
      }
      before = game.rows;
    });
  }
  EXPECT_GT(loose_taken, 400);
}

TEST(PhysicalPlayers, MeetTheSameTremorsWhateverTheirSkillAndTheOtherNoise) {
  const auto tilts_of = [](const Model& model) {
    std::vector<Pair> tilts;
    play_game(model, 0, [&](const Game& game) { tilts.push_back(game.tilt); });
    tilts.resize(20);
    return tilts;
  };
  Model plain = uneven_model(Player::random, Player::random);
  plain.thickness_sd = plain.mass_sd = plain.placement_sd = plain.drag_sd = 0;
  EXPECT_NE(tilts_of(plain).back(), Pair{});
  EXPECT_EQ(tilts_of(plain), tilts_of(uneven_model(Player::feeling, Player::careful)));
}

struct KnownFigure {
  double value = 0;
  double error = 0;
};

void expect_known_figures(Player first, Player second, const std::array<KnownFigure, 3>& known) {
  std::vector<Ending> endings(20'000);
  play_towers(uneven_model(first, second), 0, endings);
  const auto towers = static_cast<double>(endings.size());
  for (const int figure : {0, 1, 2}) {
    double mean = 0;
    double mean_square = 0;
    for (const Ending ending : endings) {
      const int value = std::array{ending.fell() ? 1 : 0, ending.turns, ending.turns % 2}[figure];
      mean += value / towers;
      mean_square += value * value / towers;
    }
    const double error = std::sqrt((mean_square - mean * mean) / towers);
    EXPECT_NEAR(mean, known[figure].value, 3 * std::hypot(error, known[figure].error)) << figure;
  }
}

// The chance of a fall, the mean turns and the first player's chance, with their standard errors.
TEST(PhysicalPlayers, GiveTheKnownFigures) {
  using enum Player;
  expect_known_figures(random, random, {{{0.382, 0.002}, {53.51, 0.06}, {0.503, 0.003}}});
  expect_known_figures(feeling, feeling, {{{0.148, 0.002}, {50.80, 0.04}, {0.500, 0.003}}});
  expect_known_figures(careful, random, {{{0.188, 0.004}, {53.04, 0.09}, {0.530, 0.006}}});
}

TEST(PhysicalResting, RowsAreLooseInTheKnownShares) {
  const auto expect_shares = [](float clearance, std::array<double, 4> shares, double bound) {
    Model model = uneven_model(Player::random, Player::random);
    model.clearance = clearance;
    std::vector<Ending> endings(10'000);
    const Looseness counts = play_towers(model, 0, endings);
    for (size_t i = 0; i < shares.size(); ++i) {
      EXPECT_NEAR(static_cast<double>(counts[i]) / 170'000, shares[i], bound) << looseness_names[i];
    }
  };
  expect_shares(1e-9F, {0, 1.0 / 6, 1.0 / 2, 1.0 / 3}, 0.004);
  expect_shares(0.05F, {0.145, 0.194, 0.406, 0.254}, 0.007);
}

}  // namespace
}  // namespace parlour::jenga::physical
