#include "games/jenga/physical/game.hpp"

#include <algorithm>
#include <utility>

#include "games/jenga/physical/players.hpp"
#include "games/jenga/physical/resting.hpp"

namespace parlour::jenga::physical {
namespace {

std::vector<Row> build_tower(const Model& model, int64_t tower, TowerRandom& random) {
  TowerRandom thicknesses(model.key, tower, thickness_stream);
  const auto three_normals = [](TowerRandom& source, float sd) {
    const auto [first, second] = source.normals(sd);
    return std::array{first, second, source.normals(sd)[0]};
  };
  std::vector<Row> rows(model.layers);
  for (int row = 0; row < model.layers; ++row) {
    rows[row].mass = three_normals(random, model.mass_sd);
    for (float& mass : rows[row].mass) mass = std::max(1 + mass, least_mass);
    if (row > 0) rows[row].offset = random.normals(model.placement_sd);
    rows[row].excess = three_normals(thicknesses, model.thickness_sd);
  }
  lean_rows(rows);
  return rows;
}

}  // namespace

std::vector<Row> starting_tower(const Model& model, int64_t tower) {
  TowerRandom random(model.key, tower, play_stream);
  return build_tower(model, tower, random);
}

Game play_game(const Model& model, int64_t tower, const std::function<void(const Game&)>& watch) {
  TowerRandom random(model.key, tower, play_stream);
  Game game{.rows = build_tower(model, tower, random)};
  std::vector<Row>& rows = game.rows;

  const auto falls = [&](bool block_in_hand) {
    lean_rows(rows);
    game.block_in_hand = block_in_hand;
    game.tilt = random.normals(model.tremor_sd);
    game.ending.fall_row = falling_row(rows, game.tilt);
    if (watch) watch(game);
    return game.ending.fell();
  };

  for (int& turns = game.ending.turns;; ++turns) {
    const std::vector<Move> legal =
        legal_moves(std::span(rows).first(model.layers - 1 + turns / 3));
    if (legal.empty()) break;
    const Player player = model.player_at(turns);

    const Move move = game.moves.emplace_back(pick_block(model, player, rows, legal, random));
    const bool was_loose = is_loose(rows[move.row], move.slot, model.clearance);
    const float mass = std::exchange(rows[move.row].mass[move.slot], 0.F);
    const float excess = rows[move.row].excess[move.slot];
    const float drag = random.normals(model.drag_sd)[0];
    if (!was_loose) rows[move.row + 1].offset[along_axis(move.row)] += drag;
    if (falls(true)) break;

    if (turns % 3 == 0) rows.push_back({.offset = random.normals(model.placement_sd)});
    const int slot = pick_slot(player, rows, mass, random);
    rows.back().mass[slot] = mass;
    rows.back().excess[slot] = excess;
    if (falls(false)) break;
  }
  return game;
}

}  // namespace parlour::jenga::physical
