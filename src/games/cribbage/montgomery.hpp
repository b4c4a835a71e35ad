#pragma once

#include <array>
#include <bit>

#include "core/integers.hpp"

namespace parlour::cribbage {

// For an odd number. Each of Newton's steps doubles the bits that are right, from five.
constexpr uint64_t inverse_modulo_word(uint64_t odd) {
  uint64_t inverse = 3 * odd ^ 2;
  for (int step = 0; step < 4; ++step) inverse *= 2 - odd * inverse;
  return inverse;
}

// Arithmetic modulo an odd number from 3 to 2^63, with no division. A residue x is kept as x *
// 2^64.
class Montgomery {
 public:
  explicit Montgomery(uint64_t modulus)
      : modulus_(modulus), inverse_(inverse_modulo_word(modulus)), one_(-modulus % modulus) {}

  uint64_t one() const { return one_; }
  uint64_t minus_one() const { return modulus_ - one_; }
  uint64_t residue(uint64_t x) const {
    return static_cast<uint64_t>(uint128_t{x} * one_ % modulus_);
  }

  // The product of a and b may be up to 2^64 times the modulus.
  uint64_t times(uint64_t a, uint64_t b) const {
    const uint128_t product = uint128_t{a} * b;
    const uint64_t multiple = static_cast<uint64_t>(product) * inverse_;
    const uint64_t difference = static_cast<uint64_t>(product >> 64) -
                                static_cast<uint64_t>(uint128_t{multiple} * modulus_ >> 64);
    return difference + (modulus_ & -(difference >> 63));
  }

  // One step of raising 2 to a power: the next bit of the exponent follows those behind `power`.
  uint64_t with_next_bit(uint64_t power, uint64_t bit) const { return times(power, power << bit); }

  uint64_t two_to_the(uint64_t exponent) const {
    uint64_t power = one_;
    for (auto bit = static_cast<int>(std::bit_width(exponent)); bit-- > 0;) {
      power = with_next_bit(power, exponent >> bit & 1);
    }
    return power;
  }

  // For an exponent above 0.
  uint64_t raised(uint64_t base, uint64_t exponent) const {
    uint64_t power = base;
    for (auto bit = static_cast<int>(std::bit_width(exponent)) - 1; bit-- > 0;) {
      power = times(power, power);
      if ((exponent >> bit & 1) != 0) power = times(power, base);
    }
    return power;
  }

 private:
  uint64_t modulus_;
  uint64_t inverse_;
  uint64_t one_;
};

// Each multiplication has to wait for the one before, so four powers take little longer than one.
inline constexpr size_t powers_together = 4;

// Ring i's two_to_the(exponents[i]).
inline std::array<uint64_t, powers_together> powers_of_two(
    const std::array<const Montgomery*, powers_together>& rings,
    const std::array<uint64_t, powers_together>& exponents) {
  std::array<uint64_t, powers_together> powers;
  uint64_t all_bits = 0;
  for (size_t i = 0; i < powers_together; ++i) {
    powers[i] = rings[i]->one();
    all_bits |= exponents[i];
  }
  for (auto bit = static_cast<int>(std::bit_width(all_bits)); bit-- > 0;) {
    for (size_t i = 0; i < powers_together; ++i) {
      powers[i] = rings[i]->with_next_bit(powers[i], exponents[i] >> bit & 1);
    }
  }
  return powers;
}

}  // namespace parlour::cribbage
