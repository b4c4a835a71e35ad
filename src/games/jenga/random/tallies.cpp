#include "games/jenga/random/tallies.hpp"

#include <algorithm>

#include "games/jenga/random/game.hpp"

namespace parlour::jenga {
namespace {

void tally_rows(int64_t starting_rows, const std::vector<BlockTaken>& moves, RowTally& tally) {
  constexpr uint64_t spent = 0;
  constexpr uint64_t full = 1;
  constexpr uint64_t half = uint64_t{1} << RowTally::half_shift;
  std::vector<uint64_t> states(3 * starting_rows, full);
  for (int64_t turn = 0; turn < std::ssize(moves); ++turn) {
    const std::span<uint64_t> cells = tally.after(turn);
    for (size_t row = 0; row < cells.size(); ++row) cells[row] += states[row];
    uint64_t& state = states[moves[turn].row];
    state = state == full && moves[turn].slot != centre_slot ? half : spent;
  }
}

}  // namespace

bool RowTally::operator==(const RowTally& other) const {
  const auto [mine, theirs] = std::ranges::mismatch(cells_, other.cells_);
  const auto is_zero = [](uint64_t cell) { return cell == 0; };
  return starting_rows_ == other.starting_rows_ && std::all_of(mine, cells_.end(), is_zero) &&
         std::all_of(theirs, other.cells_.end(), is_zero);
}

void tally_literally(const RandomPoint& point, Range towers, LengthTally lengths, RowTally* rows) {
  for (int64_t tower = towers.begin; tower < towers.end; ++tower) {
    const std::vector<BlockTaken> moves = play_tower(point, tower);
    ++lengths.histogram[moves.size()];
    if (!lengths.turns.empty()) {
      lengths.turns[tower - towers.begin] = static_cast<int32_t>(moves.size());
    }
    if (rows != nullptr) tally_rows(point.rows, moves, *rows);
  }
}

void tally_lengths_and_rows(const RandomPoint& point, Range towers, LengthTally lengths,
                            RowTally& rows) {
  if (point.rows == 0) return tally_lengths(point, towers, lengths);
  const auto kernel = point.keeps_rows_in_order() ? tally_ordered_rows : tally_unordered_rows;
  kernel(point, towers, lengths, rows);
}

}  // namespace parlour::jenga
