#pragma once

#include "games/take/move_sets.hpp"
#include "games/take/pile_stream.hpp"

namespace parlour::take {

// The proven periodicity of one set of any size, in memory proportional to its largest move.
// Undecided where preperiod + period would exceed max_piles. Nothing tells how soon a period will
// show, so its share stands still.
Periodicity search_period(const Moves& moves, Sequence sequence, int64_t max_piles,
                          const Poll& poll);

// Roughly the preperiod + period + largest move of a typical set of those sizes.
double typical_piles(SetSizes sizes);

// The bytes that the search needs.
double search_memory(int64_t largest_move, Sequence sequence);

}  // namespace parlour::take
