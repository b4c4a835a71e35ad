// Plays a few games of many starts side by side.
#pragma once

#include <array>

#include "games/cribbage/rules.hpp"

namespace parlour::cribbage {

// A multiplier and its rounding in floating point: grown(w) = floor(w * ratio + offset).
template <class Real>
struct RealStakes {
  // The exact value of w * ratio + offset lies at least 1 / (2 * denominator) from a whole number,
  // and four roundings move it by less than that while w * numerator + denominator is below this.
  static constexpr int64_t exact_below = int64_t{1} << (std::numeric_limits<Real>::digits - 3);

  static bool are_exact(const Stakes& stakes, int64_t largest_total) {
    const auto [numerator, denominator] = stakes.multiplier;
    return int128_t{largest_total / 2 + 1} * numerator + denominator < exact_below;
  }

  RealStakes() = default;
  explicit RealStakes(const Stakes& stakes)
      : ratio(static_cast<Real>(stakes.multiplier.to_double())),
        offset(static_cast<Real>((static_cast<double>(stakes.rounding_offset()) + 0.5) /
                                 static_cast<double>(stakes.multiplier.denominator))) {}

  Real ratio = 0;
  Real offset = 0;
};

// The same for any amounts, in 64-bit integers. The multiplier is whole + rest / denominator.
struct WideStakes {
  WideStakes() = default;
  explicit WideStakes(const Stakes& stakes);

  uint64_t denominator = 1;
  uint64_t whole = 0;
  uint64_t rest = 0;
  uint64_t offset = 0;
  uint64_t scaled_rest = 0;  // 2^64 * rest / denominator
  uint64_t scaled_offset = 0;
  int64_t ruinous = 0;  // a holding of this or more outgrows every total, or is no winner's

  bool operator==(const WideStakes&) const = default;
};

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
