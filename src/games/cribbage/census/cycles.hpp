// Finds the cycles of one total by their least states, with no table. A state is the poorer
// holding.
#pragma once

#include <functional>
#include <span>

#include "core/poll.hpp"
#include "games/cribbage/census/census.hpp"
#include "games/cribbage/census/linear.hpp"

namespace parlour::cribbage {

// For the pacers of a census, whose steps may each wait for memory.
inline constexpr int64_t census_stride = 1 << 18;

// A cycle of states, as the ordered pairs go round it.
struct Cycle {
  int64_t period = 0;
  int64_t copies = 0;  // 1 if it is its own mirror image, and 2 if not
  int64_t least_state = 0;

  // For a cycle that the census does not have yet.
  void add_to(Census& census, bool with_sums) const {
    census.longest_period = std::max(census.longest_period, period);
    if (with_sums) census.sums.cycles += copies;
  }
};

// For a state that is on a cycle.
Cycle cycle_through(int64_t state, const RoundedLine& grown, int64_t total, Pacer& pacer);

struct CycleSearch {
  static constexpr size_t most_at_once = 2016;
  // Of the pacer. Lanes play this many in about the time of one game by itself.
  static constexpr int64_t games_in_a_step = 16;

  Stakes stakes;
  int64_t total = 0;
  Pacer& pacer;
  std::function<void(int64_t least_state)> found;
  std::span<const int64_t> known;  // some least states that have been found, which save time
};

// Tells of each state that is the least of a cycle, among up to most_at_once states that do not end
// in one game.
void find_least_states(const CycleSearch& search, std::span<const int64_t> states);

// The same, among the states that follow any number of these, in which the loser can pay and
// becomes the poorer.
void find_least_states_after(const CycleSearch& search, Range states);

}  // namespace parlour::cribbage
