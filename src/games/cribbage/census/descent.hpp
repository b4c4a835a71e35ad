// The census of one total under any multiplier above 2, with no table.
#pragma once

#include "games/cribbage/census/census.hpp"

namespace parlour::cribbage {

// One of 2^games parts. Counts and sums add up over the parts, and records take the greatest. The
// counts of a single part mean nothing, and may be negative.
struct DescentPart {
  int games = 0;
  int64_t number = 0;
};

Census descent_census(const Stakes& stakes, int64_t total, DescentPart part, bool with_sums,
                      const Poll& poll);

// A rough time for all the parts.
double descent_nanoseconds(Fraction multiplier, int64_t total);

}  // namespace parlour::cribbage
