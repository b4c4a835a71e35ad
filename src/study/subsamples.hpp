// What the first samples of a point can have looked like, when only the estimate from all of them
// is known. A point may be reused under a new precision only if it would not have stopped earlier.
//
// Samples are independent, so given all of them, the first ones are a random subset. Tail bounds
// for sums of independent terms hold for such subsets too (Hoeffding, "Probability inequalities for
// sums of bounded random variables", 1963, theorem 4). Each bound here fails with a chance below
// e^-50, which is far less than the chance that two 64-bit digests agree by accident.
#pragma once

#include <span>

#include "study/precision.hpp"

namespace parlour {

// How the values behind a mean lie about it.
struct Spread {
  // counts[v] samples had the value v.
  explicit Spread(std::span<const int64_t> counts);

  double mean = 0;
  double variance = 0;
  double fourth_moment = 0;
  double reach = 0;  // the greatest distance from the mean
};

// Both give the greatest estimate and the least margin that the first `samples` can have had.
Margin best_early_margin(double chance, int64_t samples);
Margin best_early_margin(const Spread& all, double unseen_distance, int64_t samples);

}  // namespace parlour
