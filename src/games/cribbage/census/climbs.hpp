// The states below a census's table, when no start ends.
#pragma once

#include <algorithm>
#include <cstring>
#include <span>

#include "games/cribbage/rules.hpp"

namespace parlour::cribbage {

// Below 2, a poorer player who is far behind gains g(x) = grown(x) - x from x in each game, until
// reaching the table. The gain never falls as x rises, and rises by 1 at a time. So the climbs
// never merge, and one begins at each holding that is skipped where the gain rises.
class Climbs {
 public:
  // The table begins at the holding `end`.
  Climbs(const Stakes& stakes, int64_t end) : stakes_(stakes), end_(end) {}

  // They arrive at the first so many states of the table.
  int64_t count() const {
    return end_ == 1 ? 0 : static_cast<int64_t>(stakes_.grown<int128_t>(end_ - 1)) - (end_ - 1);
  }
  // The holdings from 1 that gain nothing, and so stay where they are.
  int64_t stuck() const { return count() == 0 ? end_ - 1 : least_gaining(1) - 1; }

  // The sum, over the holdings that climb, of the value of the state at which each arrives.
  //
  // Going down through the holdings, the climbs take turns, and one drops out where it begins: they
  // are a queue. `queue` holds their values, and is used up. All that lies between two beginnings
  // moves as one piece, and whole laps of the queue are only counted.
  template <class Value, class Step>
  int128_t weighted_sum(std::span<Value> queue, const Step& step) const {
    std::ranges::reverse(queue);
    int64_t lap_size = std::ssize(queue);
    int64_t read = 0;
    int64_t written = 0;
    const auto pass = [&](int64_t turns) {
      std::memmove(queue.data() + written, queue.data() + read, turns * sizeof(Value));
      read += turns;
      written += turns;
    };

    int128_t sum = 0;
    int64_t laps = 0;
    int64_t holding = end_;
    for (int64_t climbs = std::ssize(queue); climbs > 0; --climbs) {
      const int64_t lower = least_gaining(climbs);
      int64_t turns = holding - lower;
      holding = lower;
      if (turns >= lap_size - read) {
        turns -= lap_size - read;
        pass(lap_size - read);
        lap_size = climbs;
        read = 0;
        written = 0;
        laps += 1 + turns / climbs;
        turns %= climbs;
      }
      pass(turns);
      sum += int128_t{laps} * queue[read++];
      step();
    }
    return sum;
  }

 private:
  // For a gain from 1 to count().
  int64_t least_gaining(int64_t gain) const {
    const auto [numerator, denominator] = stakes_.multiplier;
    const int128_t needed = int128_t{gain} * denominator - stakes_.rounding_offset();
    return static_cast<int64_t>((needed - 1) / (numerator - denominator)) + 1;
  }

  Stakes stakes_;
  int64_t end_;
};

}  // namespace parlour::cribbage
