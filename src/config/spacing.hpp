// The values of { from, to, count } that have to be rounded. They are the same on every machine.
// Halves round up.
#pragma once

#include <vector>

#include "study/axis.hpp"

namespace parlour::config {

// Evenly spaced, then rounded to whole numbers. Repeats are dropped.
std::vector<Value> evenly_spaced_wholes(int64_t from, int64_t to, int64_t count);

// Evenly spaced in the logarithm, between ends that are positive. Values are rounded to whole
// numbers or to 6 significant digits, and repeats are dropped. Where 6 digits would move an end,
// the ends stay and the others take the fewest digits that keep them in order. Empty if no 63-bit
// fractions do that.
std::vector<Value> log_spaced(Fraction from, Fraction to, int64_t count, Kind kind);

}  // namespace parlour::config
