#pragma once

#include <algorithm>

#include "core/poll.hpp"
#include "games/cribbage/rules.hpp"

namespace parlour::cribbage {

// The fates of the starts of one total, or of some of them. Those not counted go bust.
struct Census {
  int64_t cleared = 0;
  int64_t cycle = 0;
  int64_t longest_ending = 0;
  int64_t longest_period = 0;

  // For a fate that is decided.
  void add(const Fate& fate, int64_t starts) {
    if (fate.outcome == Outcome::cycle) {
      cycle += starts;
      longest_period = std::max(longest_period, fate.period);
      return;
    }
    if (fate.outcome == Outcome::cleared) cleared += starts;
    longest_ending = std::max(longest_ending, fate.games);
  }

  int64_t bust(int64_t total) const { return total - 1 - cleared - cycle; }
  bool operator==(const Census&) const = default;
};

}  // namespace parlour::cribbage
