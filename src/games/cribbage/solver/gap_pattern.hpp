// Every interval of shares holds the same pattern of gaps, on its own scale. This lays the pattern
// of several games on a line at one go.
#pragma once

#include <cstddef>
#include <vector>

#include "core/integers.hpp"

namespace parlour::cribbage {

// The shares from `below` to 1 - `above`, which last `games` games.
struct ShareInterval {
  double below = 0;
  double width = 1;
  double above = 0;
  int64_t games = 0;

  // Those that last one more game. `shrink` is 1 / multiplier.
  ShareInterval lower_part(double shrink) const {
    return {below, width * shrink, above + width * (1 - shrink), games + 1};
  }
  ShareInterval upper_part(double shrink) const {
    return {below + width * (1 - shrink), width * shrink, above, games + 1};
  }
};

// The gaps of the first few games, rising, among the shares from 0 to 1.
struct GapPattern {
  static constexpr int most_games = 8;

  GapPattern(double shrink, int64_t last_game);

  // The shares on each side of each end. These columns are padded to whole vectors.
  std::vector<double> below_begin;
  std::vector<double> above_begin;
  std::vector<double> below_end;
  std::vector<double> above_end;
  std::vector<int8_t> games;

 private:
  void add_gaps(const ShareInterval& interval, double shrink, int64_t last_game);
};

// A line's amounts in units of its step, and made to err towards narrower gaps. The start with the
// share s has the index (s * fixed + drift) / (1 - s) - first.
struct LineMeasure {
  struct Side {
    double fixed = 0;
    double drift = 0;
  };

  Side begin;
  Side end;
  double first = 0;
};

// The starts of a line, sorted in rising order into those that lie in gaps and those to be played.
struct SortedStarts {
  // A write may run this far past its stretch.
  static constexpr size_t spare_places = 64;

  int32_t* to_play = nullptr;  // their indices
  size_t count_to_play = 0;
  int8_t* bust_games = nullptr;  // by index, unless null; any number for a start to be played
};

// Sorts the starts at these indices, which are all that the interval holds.
void sort_by_pattern(const GapPattern& pattern, const ShareInterval& interval,
                     const LineMeasure& line, Range indices, SortedStarts& sorted);

}  // namespace parlour::cribbage
