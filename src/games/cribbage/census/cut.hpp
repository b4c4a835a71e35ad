// Frozen: see Plan.
#pragma once

#include "games/cribbage/rules.hpp"
#include "study/sweep.hpp"

namespace parlour::cribbage {

// A multiplier that is not whole has one part up to this total. Below 2 it goes no further.
inline constexpr int64_t largest_uncut_fraction_total = 100'000'000'000;

// The starts of a large total under a multiplier above 2 fall into parts, by the winners of some
// games.
struct TotalCut {
  TotalCut(Fraction multiplier, int64_t total);

  int64_t parts() const { return int64_t{1} << part_games; }
  double nanoseconds() const { return part_nanoseconds * static_cast<double>(parts()); }

  int part_games = 0;
  double part_nanoseconds = 0;  // nominal
};

// A block is either one part of one total, or some whole totals.
struct CensusCut {
  explicit CensusCut(const Sweep& sweep);

  bool splits_totals = false;
  int64_t most_points = 1;  // in a block of whole totals
};

}  // namespace parlour::cribbage
