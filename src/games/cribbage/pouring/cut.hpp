// Frozen: see Plan.
#pragma once

#include <span>
#include <vector>

#include "games/cribbage/pouring/backward.hpp"

namespace parlour::cribbage {

// Close to the number of starts once the total is well above players^2.
double rough_starts(int64_t players, int64_t total);

// All the totals of one number of players under doubling, in parts of nearly equal work.
struct PrunedSearch {
  // For four players or more, rising totals, and min_games >= 1.
  PrunedSearch(int64_t player_count, std::vector<int64_t> rising_totals, int64_t least_games);

  // Of the starts that begin a, b, a part has those whose third holding is this, or more by a
  // multiple of `parts`. The hash keeps a part from favouring odd or even holdings.
  int64_t least_third(int64_t part, int64_t a, int64_t b) const {
    return b + static_cast<int64_t>(((mix(a << 32 | b) >> 32) + part) % parts);
  }
  // The ways to choose the four poorest players.
  double beginnings() const;
  // Whether this should be quicker than searching each total in full.
  bool pays() const;

  int64_t players;
  std::vector<int64_t> totals;
  int64_t min_games;
  int64_t parts;
  std::vector<int64_t> points;  // of the sweep, which it serves
};

// A block is some points that are searched in full, or else one part of a pruned search.
struct PouringCut {
  PouringCut(std::span<const PouringTotal> points, int64_t min_games);

  int64_t blocks() const;

  std::vector<std::vector<int64_t>> groups;  // of points, for the first blocks
  std::vector<PrunedSearch> searches;        // whose parts are the other blocks
};

}  // namespace parlour::cribbage
