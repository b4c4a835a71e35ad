// The census of one total under a whole multiplier.
#pragma once

#include "games/cribbage/census/census.hpp"

namespace parlour::cribbage {

Census doubling_census(int64_t total);

// For a multiplier >= 3.
class WholeCensus {
 public:
  WholeCensus(int64_t multiplier, int64_t total);

  // Each start belongs to one part: counts add up over the parts, and records take the greatest.
  int64_t parts() const { return int64_t{1} << part_games_; }
  Census run(int64_t part, const Poll& poll) const;

 private:
  int64_t multiplier_;
  int64_t total_;    // with every factor of the multiplier taken out
  int removed_ = 0;  // how many those were
  int depth_ = 0;    // the games after which a progression has at most one member
  int part_games_;
};

}  // namespace parlour::cribbage
