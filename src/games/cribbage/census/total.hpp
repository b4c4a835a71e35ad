// The census of one total, by whichever method suits its multiplier.
#pragma once

#include "games/cribbage/census/census.hpp"
#include "games/cribbage/census/cut.hpp"

namespace parlour::cribbage {

struct TotalCensus {
  Stakes stakes;
  int64_t total = 2;

  // Counts add up over the parts, and records take the greatest.
  TotalCut cut() const { return {stakes.multiplier, total}; }
  Census run_part(int64_t part, const Poll& poll) const;
  Census run(const Poll& poll) const;
};

}  // namespace parlour::cribbage
