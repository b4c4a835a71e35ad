// The literal rules of jenga.fairness: a search of every legal block, which remembers positions.
#pragma once

#include <map>
#include <utility>
#include <vector>

#include "games/jenga/fairness/solver.hpp"

namespace parlour::jenga {

struct TowerPosition {
  int64_t full_rows = 0;
  int64_t half_rows = 0;
  int64_t blocks_on_top = 0;

  // One for each legal block.
  std::vector<TowerPosition> after_each_move() const;
  auto operator<=>(const TowerPosition&) const = default;
};

class GameTree {
 public:
  explicit GameTree(RandomMoveRates rates) : rates_(rates) {}

  int grundy(const TowerPosition& position);
  double chance_of_player_to_move(const TowerPosition& position, bool is_first_player = true);

 private:
  RandomMoveRates rates_;
  std::map<TowerPosition, int> grundy_values_;
  std::map<std::pair<TowerPosition, bool>, double> chances_;
};

}  // namespace parlour::jenga
