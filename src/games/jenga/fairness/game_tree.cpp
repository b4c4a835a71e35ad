#include "games/jenga/fairness/game_tree.hpp"

#include <algorithm>
#include <set>

namespace parlour::jenga {

std::vector<TowerPosition> TowerPosition::after_each_move() const {
  const int64_t full = full_rows + (blocks_on_top == 2 ? 1 : 0);
  const int64_t on_top = (blocks_on_top + 1) % 3;
  std::vector<TowerPosition> after;
  after.insert(after.end(), 2 * full_rows, {full - 1, half_rows + 1, on_top});  // a first side
  after.insert(after.end(), full_rows, {full - 1, half_rows, on_top});          // a centre
  after.insert(after.end(), half_rows, {full, half_rows - 1, on_top});          // a second side
  return after;
}

int GameTree::grundy(const TowerPosition& position) {
  if (const auto known = grundy_values_.find(position); known != grundy_values_.end()) {
    return known->second;
  }
  std::set<int> reached;
  for (const TowerPosition& next : position.after_each_move()) reached.insert(grundy(next));
  int value = 0;
  while (reached.contains(value)) ++value;
  return grundy_values_[position] = value;
}

double GameTree::chance_of_player_to_move(const TowerPosition& position, bool is_first_player) {
  if (const auto known = chances_.find({position, is_first_player}); known != chances_.end()) {
    return known->second;
  }
  const std::vector<TowerPosition> moves = position.after_each_move();
  double best = 0;
  double at_random = 0;
  for (const TowerPosition& next : moves) {
    const double chance = 1 - chance_of_player_to_move(next, !is_first_player);
    best = std::max(best, chance);
    at_random += chance / static_cast<double>(moves.size());
  }
  const double rate = is_first_player ? rates_.first : rates_.second;
  return chances_[{position, is_first_player}] = rate * at_random + (1 - rate) * best;
}

}  // namespace parlour::jenga
