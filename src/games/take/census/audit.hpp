#pragma once

#include "games/take/census/point.hpp"
#include "study/audit.hpp"

namespace parlour::take {

// Plan::audit for take.census.
std::string audit_census(const Sweep& sweep, const std::vector<CensusPoint>& points, Audit& audit);

}  // namespace parlour::take
