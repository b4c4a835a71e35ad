// The literal rules of jenga.random.
#pragma once

#include <vector>

#include "games/jenga/random/point.hpp"

namespace parlour::jenga {

// A "half" row is one with a side gone.
struct RowPick {
  bool is_full;
  int64_t rank;  // in the list of the playable rows of that kind
};

// Lays the half rows and then the full ones along a line, each as long as its weight, and takes the
// one that lies number / 2^32 of the way along.
inline RowPick pick_row(uint32_t number, int64_t full_rows, int64_t half_rows, double full_weight) {
  const auto halves = static_cast<double>(half_rows);
  const double place = number * 0x1p-32 * (halves + full_weight * static_cast<double>(full_rows));
  if (place < halves) return {false, static_cast<int64_t>(place)};
  return {true, static_cast<int64_t>((place - halves) / full_weight)};
}

inline constexpr int centre_slot = 1;

struct BlockTaken {
  int64_t row;
  int slot;
};

std::vector<BlockTaken> play_tower(const RandomPoint& point, int64_t tower);

}  // namespace parlour::jenga
