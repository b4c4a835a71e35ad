// The search for a period that suits any set.
#pragma once

#include "games/take/pile_stream.hpp"

namespace parlour::take {

// `Stream` gives the values. Undecided where preperiod + period would exceed max_piles.
template <class Stream>
Periodicity search_by_windows(const Moves& moves, Sequence sequence, int64_t max_piles,
                              const Poll& poll);

double window_search_bytes(int64_t largest_move, Sequence sequence);

}  // namespace parlour::take
