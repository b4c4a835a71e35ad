#pragma once

#include <string>

#include "games/cribbage/map/bins.hpp"
#include "study/audit.hpp"

namespace parlour::cribbage {

// Plan::audit for a map that stores that detail.
std::string audit_map(const Sweep& sweep, const MapStarts& starts, const MapBins& bins,
                      const Detail& detail, Audit& audit);

}  // namespace parlour::cribbage
