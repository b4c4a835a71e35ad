// A multiplier and its rounding, in the forms that vector lanes use.
#pragma once

#include <limits>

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

// The same with a ratio of two doubles, for targets that have a fused multiply-add.
struct LongStakes {
  // The winnings and all but the last few operations are then exact, and those err by under 2^-50.
  static bool are_exact(const Stakes& stakes, int64_t largest_total) {
    const auto [numerator, denominator] = stakes.multiplier;
    return denominator < int64_t{1} << 48 && numerator < int64_t{1} << 53 &&
           int128_t{largest_total / 2 + 1} * numerator < int128_t{denominator} << 51;
  }

  explicit LongStakes(const Stakes& stakes);

  RealStakes<double> rough;
  double rest_of_ratio;
};

// The same for any amounts, in 64-bit integers. The multiplier is whole + rest / denominator.
struct WideStakes {
  // How the fraction's share of the winnings is found.
  enum class Quotient : int8_t { none, direct, checked };

  WideStakes() = default;
  WideStakes(const Stakes& stakes, int64_t largest_total);

  Quotient quotient = Quotient::none;
  uint64_t denominator = 1;
  uint64_t whole = 0;
  uint64_t rest = 0;
  uint64_t offset = 0;
  uint64_t scaled_rest = 0;  // 2^64 * rest / denominator
  uint64_t scaled_offset = 0;
  int64_t ruinous = 0;  // a holding of this or more outgrows every total, or is no winner's

  bool operator==(const WideStakes&) const = default;
};

enum class LaneWidth : int8_t { floats, doubles, integers };

// The narrowest that is exact.
inline LaneWidth lane_width(const Stakes& stakes, int64_t largest_total) {
  if (RealStakes<float>::are_exact(stakes, largest_total)) return LaneWidth::floats;
  if (RealStakes<double>::are_exact(stakes, largest_total)) return LaneWidth::doubles;
  return LaneWidth::integers;
}

// Stakes that give the same winnings in every game up to that total, and whose denominator is at
// most twice that total. So a multiplier of many digits need not take wide lanes.
Stakes shortened(const Stakes& stakes, int64_t largest_total);

}  // namespace parlour::cribbage
