// A shortest way to clear someone from one start, of any size.
#pragma once

#include "games/cribbage/pouring/rules.hpp"

namespace parlour::cribbage {

// Under doubling, for 3 to most_players players. It gives up after trying `most_tries` games.
Solution shortest_doubling_solution(const Purses& start, int64_t most_tries);

// A search's limits, of which it uses one.
struct SolveLimits {
  int64_t tries = 0;   // for shortest_doubling_solution
  int64_t states = 0;  // for shortest_solution
};

// By whichever search suits the start, whose holdings are positive.
Solution solve_start(const Purses& start, int64_t multiplier, SolveLimits limits);

}  // namespace parlour::cribbage
