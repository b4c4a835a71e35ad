// What is counted of the towers of one point, and the ways to count it.
#pragma once

#include <span>
#include <vector>

#include "games/jenga/random/point.hpp"

namespace parlour::jenga {

// Views of the caller's arrays.
struct LengthTally {
  std::span<int64_t> histogram;  // added to; at least 6R + 1 long
  std::span<int32_t> turns;      // set for each tower played; empty if not wanted

  // For the towers that follow so many.
  LengthTally without_first(int64_t towers) const {
    return {histogram, turns.subspan(turns.empty() ? 0 : towers)};
  }
};

// Towers of one point that would leave most of a vector empty.
struct FewTowers {
  static constexpr int64_t most = 128;

  RandomPoint point;
  Range towers;
  LengthTally lengths;
};

// In how many towers each row is playable and full, or has a side gone, after each number of turns.
// It holds fewer than 2^32 towers.
class RowTally {
 public:
  explicit RowTally(int64_t starting_rows) : starting_rows_(starting_rows) {
    cells_.reserve(cells_before(6 * starting_rows + 1));
  }

  // Both counts share a word, so that one addition serves them.
  static constexpr int half_shift = 32;
  static int64_t full_count(uint64_t cell) { return low_half(cell); }
  static int64_t half_count(uint64_t cell) { return high_half(cell); }

  // A cell for each row that can be playable by then. Few games come near the last possible turn,
  // so cells are cleared only when they are asked for. They never move.
  std::span<uint64_t> after(int64_t turn) {
    if (turn >= turns_) {
      turns_ = turn + 1;
      cells_.resize(cells_before(turns_));
    }
    return std::span(cells_).subspan(cells_before(turn), starting_rows_ + turn / 3);
  }
  // All cells from this turn on are 0.
  int64_t turns() const { return turns_; }

  bool operator==(const RowTally& other) const;

 private:
  int64_t cells_before(int64_t turn) const {
    const int64_t new_rows = turn / 3;
    return turn * (starting_rows_ + new_rows) - 3 * new_rows * (new_rows + 1) / 2;
  }

  int64_t starting_rows_;
  int64_t turns_ = 0;
  std::vector<uint64_t> cells_;
};

// From play_tower. `rows` may be null.
void tally_literally(const RandomPoint& point, Range towers, LengthTally lengths, RowTally* rows);

// The kernels. `towers` begins at a multiple of towers_per_group.
void tally_lengths(const RandomPoint& point, Range towers, LengthTally lengths);
void tally_lengths(std::span<const FewTowers> points);
void tally_lengths_and_rows(const RandomPoint& point, Range towers, LengthTally lengths,
                            RowTally& rows);

// The two halves of tally_lengths_and_rows: for a point that keeps its rows in order, and any
// other.
void tally_ordered_rows(const RandomPoint& point, Range towers, LengthTally lengths,
                        RowTally& rows);
void tally_unordered_rows(const RandomPoint& point, Range towers, LengthTally lengths,
                          RowTally& rows);

// The most starting rows that each takes.
inline constexpr int64_t most_rows_for_lengths = 10'000;
inline constexpr int64_t most_rows_for_row_tally = 1'000;

}  // namespace parlour::jenga
