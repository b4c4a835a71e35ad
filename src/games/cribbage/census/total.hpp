// The census of one total, by whichever method suits its multiplier.
#pragma once

#include "games/cribbage/census/census.hpp"
#include "games/cribbage/census/cut.hpp"
#include "games/cribbage/period_table.hpp"

namespace parlour::cribbage {

struct TotalCensus {
  Stakes stakes;
  int64_t total = 2;
  bool with_sums = false;

  // Counts and sums add up over the parts, and records take the greatest.
  TotalCut cut() const { return {stakes.multiplier, total}; }
  Census run_part(int64_t part, const Poll& poll, const PeriodTable& periods) const;
  Census run(const Poll& poll, const PeriodTable& periods = PeriodTable::none()) const;

  // Rough needs: the time of all the parts, and the memory of this total or any smaller one.
  double nanoseconds(const PeriodTable& periods) const;
  double table_bytes() const;
  // As Plan::most_gain, for one part.
  double most_gain() const;
};

// Every optional dataset comes from the sums.
inline bool stores_census_sums(const Sweep& sweep) { return !sweep.store.empty(); }

}  // namespace parlour::cribbage
