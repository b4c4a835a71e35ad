#pragma once

#include <string>

#include "study/audit.hpp"
#include "study/sweep.hpp"

namespace parlour::cribbage {

// Plan::audit for cribbage.census.
std::string audit_census(const Sweep& sweep, Audit& audit);

}  // namespace parlour::cribbage
