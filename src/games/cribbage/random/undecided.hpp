#pragma once

#include "study/sweep.hpp"

namespace parlour::cribbage {

// How many of the undecided ones among a point's starts may yet end. It follows from the counts
// alone, so saved work and earlier results need hold nothing more for it.
int64_t starts_that_may_end(const Sweep& sweep, int64_t point, int64_t undecided, int64_t starts);

}  // namespace parlour::cribbage
