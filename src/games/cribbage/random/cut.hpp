// Frozen: see Plan.
#pragma once

#include "study/sweep.hpp"

namespace parlour::cribbage {

// A block is either a stretch of one point's starts, which it adds to the totals, or one chunk of
// whole points, which it puts itself: a million small points then need no totals.
struct RandomCut {
  explicit RandomCut(const Sweep& sweep);

  Tiling blocks;  // of [axes, start]
  bool splits_points;
  Tiling chunks;  // of the points
};

double nominal_seconds_per_start(const Sweep& sweep, int64_t point);

}  // namespace parlour::cribbage
