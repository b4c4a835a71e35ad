#pragma once

#include <limits>
#include <parlour/study.hpp>
#include <span>

#include "core/integers.hpp"

namespace parlour::user {

// Of one point's observations for one dataset.
struct Sums {
  Sums& operator+=(const Sums& more) {
    values += more.values;
    squares += more.squares;
    return *this;
  }
  bool operator==(const Sums&) const = default;

  int128_t values = 0;
  int128_t squares = 0;
};

inline constexpr int64_t unset = std::numeric_limits<int64_t>::min();

// Adds up at most 256 observations, and leaves them unset. If one is outside the limits, which lie
// within 2^62 of 0, it changes nothing and gives false.
bool take_batch(std::span<int64_t> observations, Limits limits, Sums& sums);

}  // namespace parlour::user
