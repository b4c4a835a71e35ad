// Factoring and multiplicative orders of numbers below 2^63. Safe to call on many threads.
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

// The least k >= 1 with base^k = 1 modulo `modulus`, for coprime base and modulus >= 1.
int64_t multiplicative_order(int64_t base, int64_t modulus);

// The same modulo prime^1, ..., prime^exponent, for a prime that does not divide the base. The
// order modulo a product of coprime numbers is the least common multiple of their orders.
std::vector<int64_t> orders_modulo_powers(int64_t base, PrimePower power);

}  // namespace parlour::cribbage
