// Finds, in vector lanes, the few starts of a total that last many games.
#pragma once

#include <vector>

#include "core/integers.hpp"

namespace parlour::cribbage {

// The holdings first, first + step, ... up to the total, where first < step.
struct HoldingsProgression {
  int64_t first = 0;
  int64_t step = 1;
};

struct Outlast {
  // Doubles are exact while multiplier * total is at most this.
  static constexpr int64_t exact_limit = int64_t{1} << 53;
  static constexpr int most_splits = 11;

  int64_t multiplier = 3;
  int64_t total = 0;
  HoldingsProgression holdings;
  int splits = 0;  // the games that take holdings.step past the total
  int games = 0;   // to play after those
};

// Plays splits + games games from each of the holdings. For each that is not bust by then, appends
// what the poorer player has. A cleared player stays at 0.
void find_outlasting(const Outlast& counted, std::vector<int64_t>& found);

// The same, and returns how many games were played from all the holdings together.
int64_t find_outlasting_and_count_games(const Outlast& counted, std::vector<int64_t>& found);

}  // namespace parlour::cribbage
