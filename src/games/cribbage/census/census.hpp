#pragma once

#include <algorithm>
#include <array>
#include <limits>
#include <mutex>

#include "core/resumable.hpp"
#include "games/cribbage/rules.hpp"

namespace parlour::cribbage {

// What mean_games, mean_period and cycles come from. They cost time, so they are 0 unless wanted.
struct CensusSums {
  int128_t games = 0;    // of the starts that end
  int128_t periods = 0;  // of the starts that cycle
  int64_t cycles = 0;    // of ordered pairs

  bool operator==(const CensusSums&) const = default;
};

// The fates of the starts of one total, or of some of them. Those not counted go bust.
struct Census {
  int64_t cleared = 0;
  int64_t cycle = 0;
  int64_t longest_ending = 0;
  int64_t longest_period = 0;
  CensusSums sums;

  // For a fate that is decided. It leaves the sums alone.
  void add(const Fate& fate, int64_t starts) {
    if (fate.outcome == Outcome::cycle) {
      cycle += starts;
      longest_period = std::max(longest_period, fate.period);
      return;
    }
    if (fate.outcome == Outcome::cleared) cleared += starts;
    longest_ending = std::max(longest_ending, fate.games);
  }

  // Counts and sums add up, and records take the greatest.
  void add_part(const Census& part) {
    cleared += part.cleared;
    cycle += part.cycle;
    longest_ending = std::max(longest_ending, part.longest_ending);
    longest_period = std::max(longest_period, part.longest_period);
    sums.games += part.sums.games;
    sums.periods += part.sums.periods;
    sums.cycles += part.sums.cycles;
  }

  int64_t bust(int64_t total) const { return total - 1 - cleared - cycle; }
  double mean_games(int64_t total) const { return mean(sums.games, total - 1 - cycle); }
  double mean_period() const { return mean(sums.periods, cycle); }
  bool operator==(const Census&) const = default;

 private:
  static double mean(int128_t sum, int64_t starts) {
    if (starts == 0) return std::numeric_limits<double>::quiet_NaN();
    return static_cast<double>(sum) / static_cast<double>(starts);
  }
};

// What a census depends on, for the key of a piece that is saved.
inline std::array<int64_t, 4> key_numbers(const Stakes& stakes, int64_t total) {
  return {stakes.multiplier.numerator, stakes.multiplier.denominator, stakes.rounding_offset(),
          total};
}

// Adds count_part(next) to count_part(parts - 1) to the census, as work.for_each() does.
template <class CountPart>
void add_parts(Census& census, const Resumable& work, int64_t& next, int64_t parts,
               const Poll& poll, const CountPart& count_part) {
  std::mutex adding;
  work.for_each(next, parts, poll, [&](int64_t part) {
    const Census found = count_part(part);
    const std::lock_guard lock(adding);
    census.add_part(found);
  });
}

}  // namespace parlour::cribbage
