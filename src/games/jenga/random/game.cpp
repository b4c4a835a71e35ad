#include "games/jenga/random/game.hpp"

#include <algorithm>

#include "games/jenga/random/draws.hpp"

namespace parlour::jenga {

std::vector<BlockTaken> play_tower(const RandomPoint& point, int64_t tower) {
  TowerDraws draws(point.key, tower);
  std::vector<int64_t> full_rows;
  std::vector<int64_t> half_rows;
  std::vector<int> first_slots;  // the block that each row will lose first
  const auto add_playable_row = [&] {
    const int64_t row = std::ssize(first_slots);
    const bool loses_side = draws.next_side_number() < point.side_threshold;
    first_slots.push_back(loses_side ? first_side_slot(point.key, tower, row) : centre_slot);
    full_rows.push_back(row);
  };
  for (int64_t row = 0; row < point.rows; ++row) add_playable_row();

  std::vector<BlockTaken> moves;
  while (!full_rows.empty() || !half_rows.empty()) {
    const RowPick pick = pick_row(draws.next_pick_number(), std::ssize(full_rows),
                                  std::ssize(half_rows), point.full_weight);
    std::vector<int64_t>& rows = pick.is_full ? full_rows : half_rows;
    const int64_t row = rows[pick.rank];
    if (point.keeps_rows_in_order()) {
      rows.erase(rows.begin() + pick.rank);
    } else {
      rows[pick.rank] = rows.back();
      rows.pop_back();
    }

    const int slot = pick.is_full ? first_slots[row] : 2 - first_slots[row];
    if (pick.is_full && slot != centre_slot) {
      half_rows.insert(
          point.keeps_rows_in_order() ? std::ranges::upper_bound(half_rows, row) : half_rows.end(),
          row);
    }
    moves.push_back({row, slot});
    if (moves.size() % 3 == 0) add_playable_row();
  }
  return moves;
}

}  // namespace parlour::jenga
