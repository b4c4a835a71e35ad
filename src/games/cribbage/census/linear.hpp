#pragma once

#include "games/cribbage/rules.hpp"

namespace parlour::cribbage {

// Takes x to (x * times + plus) / over, rounded down, with no division. The fractions are rounded
// up to 128 bits. For x below 2^63 that adds less than 2^-65, and so less than 1 / over.
class RoundedLine {
 public:
  // For 0 <= plus < over.
  RoundedLine(int64_t times, int64_t plus, int64_t over)
      : whole_(times / over), slope_(fraction(times % over, over)), offset_(fraction(plus, over)) {}

  // For x >= 0 and a result below 2^63.
  int64_t operator()(int64_t x) const {
    const auto wide = uint128_t{static_cast<uint64_t>(x)};
    const uint128_t low = wide * slope_.low + offset_.low;
    const uint128_t high = wide * slope_.high + offset_.high + static_cast<uint64_t>(low >> 64);
    return x * whole_ + static_cast<int64_t>(high >> 64);
  }

 private:
  struct Digits {
    uint64_t high;
    uint64_t low;
  };

  static Digits fraction(uint64_t numerator, uint64_t denominator) {
    const uint128_t shifted = uint128_t{numerator} << 64;
    const uint128_t rest = shifted % denominator << 64;
    return {static_cast<uint64_t>(shifted / denominator),
            static_cast<uint64_t>((rest + denominator - 1) / denominator)};
  }

  int64_t whole_;
  Digits slope_;
  Digits offset_;
};

// Stakes::grown, for winnings below 2^63.
inline RoundedLine growth_of(const Stakes& stakes) {
  return {stakes.multiplier.numerator, stakes.rounding_offset(), stakes.multiplier.denominator};
}

// The least holding that grows to this much or more.
inline RoundedLine least_winner_of(const Stakes& stakes) {
  const auto [numerator, denominator] = stakes.multiplier;
  return {denominator, numerator - 1 - stakes.rounding_offset(), numerator};
}

}  // namespace parlour::cribbage
