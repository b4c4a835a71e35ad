#include "games/jenga/physical/game.hpp"

#include <algorithm>

#include "games/jenga/physical/tower_random.hpp"

namespace parlour::jenga::physical {
namespace {

std::vector<Row> build_tower(const Model& model, TowerRandom& random) {
  std::vector<Row> rows(model.layers);
  for (int row = 0; row < model.layers; ++row) {
    const auto [first, second] = random.normals(model.mass_sd);
    const float third = random.normals(model.mass_sd)[0];
    rows[row].mass = {std::max(1 + first, least_mass), std::max(1 + second, least_mass),
                      std::max(1 + third, least_mass)};
    if (row > 0) rows[row].offset = random.normals(model.placement_sd);
  }
  return rows;
}

// The playable rows that can still lose a block, from the lowest up.
struct MovableRows {
  std::vector<int> full;
  std::vector<int> side_gone;

  bool any() const { return !full.empty() || !side_gone.empty(); }

  Move pick(const Model& model, const std::vector<Row>& rows, TowerRandom& random) {
    const bool is_full = model.picks_full_row(random.word(), static_cast<int>(full.size()),
                                              static_cast<int>(side_gone.size()));
    std::vector<int>& choices = is_full ? full : side_gone;
    const auto choice = choices.begin() + random.below(std::ssize(choices));
    const int row = *choice;
    choices.erase(choice);

    const uint32_t side_word = random.word();
    if (!is_full) return {row, rows[row].mass[0] > 0 ? 0 : 2};
    if (side_word >> 1 >= model.side_threshold) return {row, 1};
    side_gone.insert(std::ranges::upper_bound(side_gone, row), row);
    return {row, side_word % 2 == 0 ? 0 : 2};
  }
};

int pick_free_slot(const Row& row, TowerRandom& random) {
  int to_skip = random.below(std::ranges::count(row.mass, 0.F));
  int slot = 0;
  while (row.mass[slot] > 0 || to_skip-- > 0) ++slot;
  return slot;
}

}  // namespace

Game play_game(const Model& model, int64_t tower, const std::function<void(const Game&)>& watch) {
  TowerRandom random(model.key, tower);
  Game game{.rows = build_tower(model, random)};
  std::vector<Row>& rows = game.rows;
  MovableRows movable;
  for (int row = 0; row < model.layers - 1; ++row) movable.full.push_back(row);

  const auto falls = [&](bool block_in_hand) {
    game.block_in_hand = block_in_hand;
    game.tilt = random.normals(model.tremor_sd);
    game.ending.fall_row = falling_row(rows, game.tilt);
    if (watch) watch(game);
    return game.ending.fell();
  };

  for (int& turns = game.ending.turns; movable.any(); ++turns) {
    const Move move = game.moves.emplace_back(movable.pick(model, rows, random));
    const float mass = std::exchange(rows[move.row].mass[move.slot], 0.F);
    rows[move.row + 1].offset[along_axis(move.row)] += random.normals(model.drag_sd)[0];
    if (falls(true)) break;

    if (turns % 3 == 0) rows.push_back({.offset = random.normals(model.placement_sd)});
    rows.back().mass[pick_free_slot(rows.back(), random)] = mass;
    if (falls(false)) break;

    if (turns % 3 == 2) movable.full.push_back(static_cast<int>(rows.size()) - 2);
  }
  return game;
}

}  // namespace parlour::jenga::physical
