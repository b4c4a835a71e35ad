// The period of the cycle that each state reaches, when no start ends.
//
// A walk plays on from a state until it meets one whose period is known, and then plays the same
// games again to give that period to all on its way. It finds a new cycle by Brent's method. The
// table is read only to know when to stop, so the processor waits for many entries at once.
//
// Any number of threads may walk together. An entry only ever goes from 0 to its one right value,
// so walks that overlap merely repeat some work. A cycle counts for whoever first fills the entry
// of its least state.
#pragma once

#include <atomic>
#include <bit>

#include "core/zeros.hpp"
#include "games/cribbage/census/census.hpp"
#include "games/cribbage/census/cycles.hpp"

namespace parlour::cribbage {

// Play never leaves the states. An Entry holds up to twice their number.
template <class Entry>
class ReachedPeriods {
 public:
  ReachedPeriods(const Stakes& stakes, int64_t total, Range states)
      : grown_(growth_of(stakes)), total_(total), first_(states.begin), periods_(states.size()) {}

  // Of some states: the sum of their periods, and the cycles that they are the first to reach.
  // Most states lead to a greater one, so the greatest should go first.
  Census walk_from(Range states, Pacer& pacer) {
    Census found;
    for (int64_t start = states.end - 1; start >= states.begin; --start) {
      const Entry known = period_of(start);
      found.sums.periods += known != 0 ? known : walk(start, found, pacer);
    }
    return found;
  }

  // It is 0 until a walk has passed the state.
  Entry period_of(int64_t state) { return entry(state).load(std::memory_order_relaxed); }

  void visit(State& state) { state(periods_.all()); }

 private:
  std::atomic_ref<Entry> entry(int64_t state) {
    return std::atomic_ref(periods_.data()[state - first_]);
  }

  int64_t after(int64_t state) const {
    const int64_t won = grown_(state);
    return std::min(won, total_ - won);
  }

  Entry walk(int64_t start, Census& found, Pacer& pacer) {
    Entry period = 0;
    uint64_t games = 0;
    for (int64_t state = start, earlier = start; period == 0; pacer.step()) {
      state = after(state);
      period = state == earlier ? claim_cycle(state, found, pacer) : period_of(state);
      if (std::has_single_bit(++games)) earlier = state;
    }
    for (int64_t state = start; games > 0; --games, state = after(state))
      entry(state).store(period, std::memory_order_relaxed);
    return period;
  }

  Entry claim_cycle(int64_t state, Census& found, Pacer& pacer) {
    const Cycle cycle = cycle_through(state, grown_, total_, pacer);
    const auto period = static_cast<Entry>(cycle.period);
    if (entry(cycle.least_state).exchange(period) == 0) cycle.add_to(found, true);
    return period;
  }

  const RoundedLine grown_;
  const int64_t total_;
  const int64_t first_;
  Zeros<Entry> periods_;
};

}  // namespace parlour::cribbage
