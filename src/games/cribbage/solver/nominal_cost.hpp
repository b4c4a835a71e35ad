// The nominal time of some starts, by which maps and random starts are cut into blocks. It is part
// of those cuts, and so frozen: it does not follow the kernels as they change. Only operations that
// IEEE 754 fixes to the bit are used, so every machine cuts a sweep alike.
#pragma once

#include "games/cribbage/solver/fates.hpp"

namespace parlour::cribbage {

// Some starts that are like (a, b).
struct Workload {
  Stakes stakes;
  int64_t a = 0;
  int64_t b = 0;
  int64_t max_games = 0;
  double starts = 1;
  double totals = 1;         // how many different ones they have
  double line_size = 1;      // how many lie on one Line
  bool consecutive = false;  // the lines have a step of 1
};

double nominal_seconds(const Workload& work, const Detail& detail);

}  // namespace parlour::cribbage
