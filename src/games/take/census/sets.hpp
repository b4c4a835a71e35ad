// The sets of one point of a census, numbered in lexicographic order.
#pragma once

#include <optional>

#include "games/take/move_sets.hpp"

namespace parlour::take {

// The limits with any number of moves, at which there are 2^50 sets. They decide which configs are
// accepted, so they may never fall.
inline constexpr int64_t largest_move_of_all_sets = 51;
inline constexpr int64_t largest_move_of_all_symmetric_sets = 100;

// A move_count of 0 means any.
struct CensusSets {
  SetSizes sizes;
  SetFamily family = SetFamily::all;

  // Empty where it needs more than 63 bits.
  std::optional<int64_t> count() const;
  Moves at(int64_t number) const;
  bool holds(const Moves& moves) const;
};

// The number of a set among all that share its largest move.
int64_t number_among_all(MoveBits moves);

// Gives the sets in turn, from `first` on, much faster than CensusSets::at does.
class CensusSetReader {
 public:
  CensusSetReader(CensusSets sets, int64_t first) : sets_(sets), first_(first), number_(first) {}
  const Moves& next();

 private:
  CensusSets sets_;
  int64_t first_;
  int64_t number_;
  Moves chosen_;
  Moves moves_;
};

}  // namespace parlour::take
