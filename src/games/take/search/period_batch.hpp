#pragma once

#include "games/take/pile_stream.hpp"
#include "games/take/search/lanes.hpp"

namespace parlour::take {

// The lanes for a sequence, with the search of a single set behind them for those that they give
// up.
class PeriodBatch {
 public:
  PeriodBatch(int64_t window, Sequence sequence, int64_t max_piles);

  // Returns the sets that have finished meanwhile, undecided only where max_piles makes them so.
  // Given no sets, it finishes all that are under way. The result lasts until the next call.
  const LaneResults& solve(std::span<const LaneSet> sets, const Poll& poll);

 private:
  Sequence sequence_;
  int64_t max_piles_;
  std::unique_ptr<Lanes> lanes_;
  LaneResults results_;
};

// The periodicities of `count` sets, none with a move above `largest_move`. Each call of `next_set`
// gives one.
std::vector<Periodicity> periodicities_of(const std::function<const Moves&()>& next_set,
                                          int64_t count, int64_t largest_move, Sequence sequence,
                                          int64_t max_piles, const Poll& poll);

// For the weights, roughly the nanoseconds that a typical set takes there; and the bytes that the
// call needs.
double rough_set_time(SetSizes sizes, Sequence sequence);
double batch_memory(int64_t largest_move, Sequence sequence);

}  // namespace parlour::take
