#pragma once

#include "games/take/piles/block.hpp"
#include "study/audit.hpp"

namespace parlour::take {

// Plan::audit for take.piles.
std::string audit_piles(const PilesRequest& request, Audit& audit);

}  // namespace parlour::take
