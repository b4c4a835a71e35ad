#pragma once

#include <string>

#include "study/audit.hpp"
#include "study/sweep.hpp"

namespace parlour::cribbage {

// Plan::audit for cribbage.random. A point with few starts is recounted in full; at any other, the
// solver is checked on a stretch of its starts.
std::string audit_random(const Sweep& sweep, Audit& audit);

}  // namespace parlour::cribbage
