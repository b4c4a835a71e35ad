// Sums and records of periods over many sets that share their largest move.
#pragma once

#include <algorithm>
#include <unordered_map>

#include "games/take/census/sets.hpp"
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

// How many sets have each period.
struct PeriodCounts {
  struct Count {
    int64_t sets = 0;
    int64_t first = largest_int64;  // the least of their numbers

    bool operator==(const Count&) const = default;
  };

  void add(Periodicity found, int64_t sets, int64_t first) {
    if (!found.decided()) return;
    Count& count = by_period[found.period];
    count.sets += sets;
    count.first = std::min(count.first, first);
  }

  std::unordered_map<int64_t, Count> by_period;
};

// Every set that has all of `moves` and any of `optional`, which are smaller than its largest.
struct Family {
  MoveBits moves = 0;
  MoveBits optional = 0;
};

// For a largest move of at most largest_move_in_lanes. Both kinds of census also add to `counts`,
// unless that is null.
Census census_of(Family family, Sequence sequence, int64_t max_piles, const Poll& poll,
                 PeriodCounts* counts = nullptr);

// The sets of a stretch whose results are held at one time.
inline constexpr int64_t most_sets_at_once = int64_t{1} << 16;

// Some neighbouring sets, which are solved one by one.
struct Stretch {
  CensusSets sets;
  Range numbers;
};

Census census_of(const Stretch& stretch, Sequence sequence, int64_t max_piles, const Poll& poll,
                 PeriodCounts* counts = nullptr);

}  // namespace parlour::take
