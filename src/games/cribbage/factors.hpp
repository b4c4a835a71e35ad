// Factoring of numbers below 2^63.
#pragma once

#include <vector>

#include "core/integers.hpp"

namespace parlour::cribbage {

struct PrimePower {
  int64_t prime = 0;
  int exponent = 0;

  bool operator==(const PrimePower&) const = default;
};

// For number >= 1. The primes rise; 1 has none.
std::vector<PrimePower> prime_factors(int64_t number);

// The least prime below 1024 that divides an odd number, with its exponent, or else an exponent of
// 0.
PrimePower least_small_factor(int64_t odd);

}  // namespace parlour::cribbage
