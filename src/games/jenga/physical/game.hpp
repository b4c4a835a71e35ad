// One physical game, by the literal rules.
#pragma once

#include <functional>
#include <vector>

#include "games/jenga/physical/model.hpp"

namespace parlour::jenga::physical {

// A game as it is at a check.
struct Game {
  std::vector<Move> moves;  // every block taken, so one more than the turns if the tower fell
  std::vector<Row> rows;
  Pair tilt{};  // radians
  bool block_in_hand = false;
  Ending ending;
};

// The rows before the first turn.
std::vector<Row> starting_tower(const Model& model, int64_t tower);

// The game at its last check. `watch` sees it at every check.
Game play_game(const Model& model, int64_t tower,
               const std::function<void(const Game&)>& watch = {});

}  // namespace parlour::jenga::physical
