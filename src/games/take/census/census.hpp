// Sums and records of periods over many sets that share their largest move.
#pragma once

#include "games/take/move_sets.hpp"
#include "games/take/pile_stream.hpp"

namespace parlour::take {

struct Census {
  int64_t sets = 0;
  int64_t undecided = 0;
  int64_t period_sum = 0;
  int64_t preperiod_sum = 0;
  int64_t longest_period = 0;
  int64_t longest_preperiod = 0;
  Moves longest_period_moves;  // the first in lexicographic order

  // Counts `count` sets that have this periodicity. `first_of_them` gives the first in
  // lexicographic order, and is called only if that could hold the record.
  template <class FirstOfThem>
  void add(Periodicity found, int64_t count, const FirstOfThem& first_of_them) {
    sets += count;
    if (!found.decided()) {
      undecided += count;
      return;
    }
    period_sum += count * found.period;
    preperiod_sum += count * found.preperiod;
    if (found.preperiod > longest_preperiod) longest_preperiod = found.preperiod;
    if (found.period >= longest_period) offer_record(found.period, first_of_them());
  }

  bool operator==(const Census&) const = default;

 private:
  void offer_record(int64_t period, Moves moves);
};

// Every set that has all of `moves` and any of `optional`, which are smaller than its largest.
struct Family {
  MoveBits moves = 0;
  MoveBits optional = 0;
};

// For a largest move of at most largest_move_in_lanes.
Census census_of(Family family, Sequence sequence, int64_t max_piles, const Poll& poll);

// Some of the sets with that many moves and that largest one, numbered in lexicographic order.
struct Stretch {
  SetSizes sizes;
  Range numbers;
};

Census census_of(const Stretch& stretch, Sequence sequence, int64_t max_piles, const Poll& poll);

// The other moves of the sets with those sizes.
inline Combinations smaller_moves(SetSizes sizes) {
  return {sizes.move_count - 1, sizes.largest_move - 1};
}
Moves numbered_set(SetSizes sizes, int64_t number);

}  // namespace parlour::take
