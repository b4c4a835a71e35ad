#pragma once

#include <string>

#include "games/cribbage/pouring/backward.hpp"
#include "study/audit.hpp"
#include "study/sweep.hpp"

namespace parlour::cribbage {

// Plays every start by the literal rules, for a total that has few.
PouringCensus pour_every_start(const PouringTotal& searched);

std::string audit_pouring(const Sweep& sweep, Audit& audit);

}  // namespace parlour::cribbage
