// Plays a few games of many starts side by side.
#pragma once

#include <array>

#include "games/cribbage/solver/lane_stakes.hpp"

namespace parlour::cribbage {

// Number is float, double or int64_t.
template <class Number>
struct Lanes {
  static constexpr size_t capacity = 1024;
  // The padding keeps the columns from competing for the same cache sets.
  using Column = std::array<Number, capacity + 80>;

  alignas(64) Column a;
  Column total;
  Column mark;    // a lane stops when play ends, or when a comes to equal this
  Column played;  // in the last round, before it stopped
  Column period;  // for a trailing mark, how many games it stays behind
  Column ratio;   // of RealStakes, so each lane has its own multiplier
  Column offset;
  size_t size = 0;
};

// Games first + 1 .. first + length, for lanes of which none has stopped.
struct Round {
  int64_t first = 0;
  int64_t length = 0;
  bool mark_trails = false;  // the mark plays too, `period` games behind
};

void play_round(Lanes<float>& lanes, const Round& round);
void play_round(Lanes<double>& lanes, const Round& round);
// For any amounts. These lanes share their stakes, and ignore `ratio` and `offset`.
void play_round(Lanes<int64_t>& lanes, const Round& round, const WideStakes& stakes);

}  // namespace parlour::cribbage
