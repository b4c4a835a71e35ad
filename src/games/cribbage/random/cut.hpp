// Frozen: see Plan.
#pragma once

#include "study/sampled.hpp"

namespace parlour::cribbage {

SampleCut random_cut(const Sweep& sweep);

double nominal_seconds_per_start(const Sweep& sweep, int64_t point);

}  // namespace parlour::cribbage
