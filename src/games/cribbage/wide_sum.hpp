// Totals are lists of 64-bit integers. A sum that needs more is kept there as 32-bit digits, which
// the most blocks that a sweep can have add up without overflow or carrying.
#pragma once

#include <array>
#include <span>

#include "core/integers.hpp"

namespace parlour::cribbage {

inline constexpr size_t wide_sum_digits = 4;

// The least digit comes first, and the last has the sign.
constexpr std::array<int64_t, wide_sum_digits> digits_of(int128_t sum) {
  constexpr int64_t digit = 0xffff'ffff;
  return {static_cast<int64_t>(sum & digit), static_cast<int64_t>(sum >> 32 & digit),
          static_cast<int64_t>(sum >> 64 & digit), static_cast<int64_t>(sum >> 96)};
}

constexpr int128_t sum_of(std::span<const int64_t> digits) {
  int128_t sum = 0;
  for (size_t i = digits.size(); i-- > 0;) sum = sum * (int64_t{1} << 32) + digits[i];
  return sum;
}

}  // namespace parlour::cribbage
