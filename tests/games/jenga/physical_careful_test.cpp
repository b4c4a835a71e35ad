// Single choices of the careful player's kernel, where rounding is most likely to change them.
#include <algorithm>
#include <cmath>
#include <vector>

#include "games/jenga/physical/game.hpp"
#include "games/jenga/physical/kernel.hpp"
#include "games/jenga/physical/players.hpp"
#include "support/each_simd_target.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "games/jenga/physical_careful_test.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "games/jenga/physical/careful-inl.hpp"
#include "support/watching.hpp"

HWY_BEFORE_NAMESPACE();
namespace parlour::jenga::physical::HWY_NAMESPACE {

// With the tower in every lane. It picks a slot if there is a mass in hand, and otherwise a block.
int careful_kernel_choice(const Model& model, std::span<const Row> tower, int playable,
                          float mass_in_hand) {
  const int top = static_cast<int>(tower.size()) - 1;
  std::vector<LaneRow> rows(top + 2);
  std::vector<UnevenRow> uneven(top + 1);
  for (PerLane<float>& table : rows[0].mass) table.set(hn::Set(floats, 1));
  Ints loose = hn::Zero(ints);
  bool is_crooked = false;
  for (int row = 0; row <= top; ++row) {
    for (const int slot : {0, 1, 2}) {
      const float mass = tower[row].mass[slot];
      rows[row + 1].mass[slot].set(hn::Set(floats, mass));
      uneven[row].excess[slot].set(hn::Set(floats, mass > 0 ? tower[row].excess[slot] : missing));
    }
    for (const int axis : {0, 1}) {
      rows[row + 1].offset[axis].set(hn::Set(floats, tower[row].offset[axis]));
      is_crooked |= std::abs(tower[row].offset[axis]) >= block_width;
    }
    rest(uneven[row], hn::Set(ints, row), model.clearance);
    if (row < playable) loose = hn::Add(loose, loose_count(uneven[row].loose.get()));
  }
  CarefulPlayer player(model, 3 * top + 3);
  const LaneMask lanes = hn::FirstN(ints, lane_count());
  PerLane<float> mass;
  mass.set(hn::Set(floats, mass_in_hand));
  const Surveyed<float> towers{&rows[1], uneven.data(), top, 0, is_crooked};
  const PerLane<int32_t> chosen = mass_in_hand > 0
                                      ? player.choose_slot(towers, mass, lanes)
                                      : player.choose_block(towers, playable, loose, lanes);
  return chosen[lane_count() - 1];
}

}  // namespace parlour::jenga::physical::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace parlour::jenga::physical {
HWY_EXPORT(careful_kernel_choice);

namespace {

Model careful_model(int layers) {
  return {StreamKey::of("careful"),          layers, 3, 1431655765, 0.07F, 1, 1, 0, 0.17F, 0.05F,
          {Player::careful, Player::careful}};
}

struct Dilemma {
  std::vector<Row> rows;
  int playable = 0;
  float mass_in_hand = 0;

  // As the kernel numbers it.
  int literal_choice(const Model& model) const {
    if (mass_in_hand > 0) return careful_slot(rows, mass_in_hand);
    const Move move = careful_block(model, rows, legal_moves(std::span(rows).first(playable)));
    return 4 * move.row + move.slot;
  }
};

// Shifts a joint until the choice changes, and keeps the positions just before and just after.
void add_both_sides_of_a_change(const Model& model, Dilemma dilemma, TowerRandom& random,
                                std::vector<Dilemma>& dilemmas) {
  const int row = 1 + random.below(std::ssize(dilemma.rows) - 1);
  float& offset = dilemma.rows[row].offset[random.below(2)];
  const int choice = dilemma.literal_choice(model);
  float same = offset;
  float changed = offset = random.below(2) == 0 ? -12 : 12;
  if (dilemma.literal_choice(model) == choice) return;
  for (int halving = 0; halving < 22; ++halving) {
    offset = (same + changed) / 2;
    (dilemma.literal_choice(model) == choice ? same : changed) = offset;
  }
  for (const float each : {same, changed}) {
    offset = each;
    dilemmas.push_back(dilemma);
  }
}

// Each choice of a block or a slot in these games.
std::vector<Dilemma> dilemmas_in(const Model& model, int towers) {
  std::vector<Dilemma> dilemmas;
  for (int tower = 0; tower < towers; ++tower) {
    play_game(model, tower, [&](const Game& game) {
      const int turns = game.ending.turns;
      Dilemma dilemma{game.rows, model.layers - 1 + (turns + 1) / 3};
      if (game.block_in_hand) {
        if (turns % 3 == 0) dilemma.rows.emplace_back();
        dilemma.mass_in_hand = 1.03F;
      } else if (legal_moves(std::span(game.rows).first(dilemma.playable)).empty()) {
        return;
      }
      dilemmas.push_back(dilemma);
    });
  }
  return dilemmas;
}

void expect_the_literal_choices(const Model& model, const std::vector<Dilemma>& dilemmas) {
  ASSERT_GT(dilemmas.size(), 1000);
  testing::on_each_simd_target([&] {
    int wrong = 0;
    int doubts = 0;
    for (const Dilemma& dilemma : dilemmas) {
      const int choice = HWY_DYNAMIC_DISPATCH(careful_kernel_choice)(
          model, dilemma.rows, dilemma.playable, dilemma.mass_in_hand);
      doubts += choice < 0 ? 1 : 0;
      wrong += choice >= 0 && choice != dilemma.literal_choice(model) ? 1 : 0;
    }
    EXPECT_EQ(wrong, 0);
    EXPECT_LT(doubts, std::ssize(dilemmas) / 50);
  });
}

TEST(PhysicalCareful, ChoosesByTheRulesOnBothSidesOfTheNarrowestChange) {
  const Model model = careful_model(12);
  TowerRandom random(StreamKey::of("dilemmas"), 0);
  std::vector<Dilemma> narrow;
  for (const Dilemma& dilemma : dilemmas_in(model, 60))
    add_both_sides_of_a_change(model, dilemma, random, narrow);
  expect_the_literal_choices(model, narrow);
}

// A joint loses touch with one more block at each multiple of 25 mm.
TEST(PhysicalCareful, ChoosesByTheRulesWhereRowsAreTooCrookedForAllBlocksToCross) {
  for (const float thickness_sd : {0.01F, 0.17F}) {
    Model model = careful_model(5);
    model.thickness_sd = thickness_sd;
    TowerRandom random(StreamKey::of("crooked"), 0);
    std::vector<Dilemma> crooked;
    for (const Dilemma& played : dilemmas_in(model, 20)) {
      for (const float limit : {25.F, 50.F, 75.F}) {
        for (const float offset : {std::nextafter(limit, 0.F), limit, limit + 9}) {
          Dilemma& dilemma = crooked.emplace_back(played);
          Row& row = dilemma.rows[1 + random.below(std::ssize(dilemma.rows) - 1)];
          row.offset[random.below(2)] = random.below(2) == 0 ? -offset : offset;
        }
      }
    }
    expect_the_literal_choices(model, crooked);
  }
}

TEST(PhysicalCareful, ATallTowerPollsAtEveryTurn) {
  Model model = careful_model(60);
  model.placement_sd = model.drag_sd = model.thickness_sd = 0.01F;
  std::vector<Ending> endings(1);
  testing::Watching watching;
  play_towers(model, 0, endings, watching);
  const std::vector<double>& shares = watching.shares;
  EXPECT_GT(endings[0].turns, 100);
  EXPECT_GE(std::ssize(shares), endings[0].turns);
  EXPECT_TRUE(std::ranges::is_sorted(shares));
  EXPECT_GT(shares.back(), 0.3);
  EXPECT_LT(shares.back(), 1);
}

}  // namespace
}  // namespace parlour::jenga::physical
#endif
