// Factoring of numbers below 2^63.
#pragma once

#include <vector>

#include "core/integers.hpp"

namespace parlour::cribbage {

struct PrimePower {
  int64_t prime = 0;
  int exponent = 0;

  int64_t value() const {
    int64_t power = 1;
    for (int i = 0; i < exponent; ++i) power *= prime;
    return power;
  }
  bool operator==(const PrimePower&) const = default;
};

// For number >= 1. The primes rise; 1 has none.
std::vector<PrimePower> prime_factors(int64_t number);

// Appends the least primes of an odd number, rising, until what is left is small enough or 1, and
// returns that.
int64_t take_factors_until(int64_t odd, int64_t small_enough, std::vector<PrimePower>& powers);

// The least prime below 1024 that divides an odd number, with its exponent, or else an exponent of
// 0.
PrimePower least_small_factor(int64_t odd);

}  // namespace parlour::cribbage
