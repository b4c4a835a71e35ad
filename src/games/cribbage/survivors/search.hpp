// Finds every coprime start, up to a total, that never goes bust under a whole multiplier >= 3.
#pragma once

#include "core/poll.hpp"
#include "games/cribbage/survivors/cut.hpp"
#include "games/cribbage/survivors/families.hpp"

namespace parlour::cribbage {

SurvivorRows find_survivors(const SearchCut& search, int64_t part, const Poll& poll);

}  // namespace parlour::cribbage
