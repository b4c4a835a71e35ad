#pragma once

#include "core/poll.hpp"
#include "games/take/rules.hpp"

namespace parlour::take {

inline constexpr int64_t largest_move_in_strides = 1024;

// The periodicity of who wins, for any number of moves up to that size.
// Undecided where preperiod + period would exceed max_piles.
Periodicity search_in_strides(const Moves& moves, Convention convention, int64_t max_piles,
                              const Poll& poll);

}  // namespace parlour::take
