#pragma once

#include <optional>
#include <string>

#include "games/cribbage/census/total.hpp"
#include "study/audit.hpp"
#include "study/sweep.hpp"

namespace parlour::cribbage {

// The census by the literal rules. Empty if that takes more than a few million games.
std::optional<Census> play_every_start(const TotalCensus& counted);

// Plan::audit for cribbage.census.
std::string audit_census(const Sweep& sweep, Audit& audit);

}  // namespace parlour::cribbage
