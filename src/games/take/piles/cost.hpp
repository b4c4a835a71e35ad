// What take.piles takes of time and memory. No cut reads these figures.
#pragma once

#include "games/take/piles/block.hpp"

namespace parlour::take {

// Nanoseconds to store one.
inline constexpr double time_for_a_value = 3;

// Nanoseconds and bytes for one set and that many of the piles, roughly. A listed set is taken to
// have a typical period.
struct PilesCost {
  PilesCost(const PilesRequest& request, const Value& set, int64_t piles);

  double grundy_table;  // 0 unless it is needed
  double wins_table;    // for one convention
  double time;
  double serial_time;  // the part of that which threads cannot share
  double memory;
  double most_memory;  // whatever its period
};

// Whether a brief search shows that no set needs a much longer table than PilesCost supposes.
bool has_only_short_periods(const PilesRequest& request);

// The same work for one of the sets, with the greatest pile multiplied by `scale`.
Sweep smaller_piles(const PilesRequest& request, int64_t set, double scale);

}  // namespace parlour::take
