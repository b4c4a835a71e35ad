// The census of one total under a whole multiplier of 3 or more.
#pragma once

#include "games/cribbage/census/census.hpp"

namespace parlour::cribbage {

// Is told of one of each two cycling starts that are mirror images, by what A holds.
using CycleVisit = std::function<void(int64_t a, int64_t period)>;

class WholeCensus {
 public:
  WholeCensus(int64_t multiplier, int64_t total);

  // Each start belongs to one part: counts and sums add up over the parts, and records take the
  // greatest.
  int64_t parts() const { return int64_t{1} << part_games_; }
  // A visit is for a total that the multiplier does not divide.
  Census run(int64_t part, const Poll& poll, bool with_sums = false,
             const CycleVisit& visit = nullptr) const;

 private:
  void complete_sums(int64_t part, Census& census) const;

  int64_t multiplier_;
  int64_t total_;    // with every factor of the multiplier taken out
  int removed_ = 0;  // how many those were
  int depth_ = 0;    // the games after which a progression has at most one member
  int part_games_;
};

}  // namespace parlour::cribbage
