#pragma once

#include <array>
#include <utility>

#include "games/take/census/census.hpp"
#include "study/sweep.hpp"

namespace parlour::take {

// The datasets of take.census that are numbers.
inline constexpr std::array<std::pair<std::string_view, int64_t Census::*>, 6> census_numbers{{
    {"sets", &Census::sets},
    {"undecided", &Census::undecided},
    {"period_sum", &Census::period_sum},
    {"preperiod_sum", &Census::preperiod_sum},
    {"longest_period", &Census::longest_period},
    {"longest_preperiod", &Census::longest_preperiod},
}};

// The sets of one point of take.census, cut into parts that each make a block.
class CensusPoint {
 public:
  // Refuses a point with too many sets.
  CensusPoint(const Sweep& sweep, int64_t point);

  Sequence sequence() const { return sequence_; }
  const CensusSets& numbered_sets() const { return numbered_; }
  // Whether it takes every set with its largest move, and so counts them by families.
  bool takes_every_set() const {
    return numbered_.sizes.move_count == 0 && numbered_.family == SetFamily::all;
  }
  int64_t max_piles() const { return max_piles_; }
  int64_t sets() const { return sets_; }

  // At least one.
  int64_t parts() const;
  Census census_of_part(int64_t part, const Poll& poll, PeriodCounts* counts) const;

  // In nanoseconds and bytes.
  double rough_part_time() const;
  double memory() const;
  double rough_distinct_periods() const;

  // Where every set is taken, the sets that agree with `small_moves` in all but their
  // `open_moves` greatest possible moves below the largest.
  Family family(MoveBits small_moves, int64_t open_moves) const;

 private:
  Sequence sequence_;
  CensusSets numbered_;
  int64_t max_piles_;
  int64_t sets_ = 0;
  int64_t sets_in_part_ = 1;
};

}  // namespace parlour::take
