// The order of 2 modulo odd numbers below 2^63: the least k >= 1 for which 2^k leaves 1.
#pragma once

#include <span>
#include <vector>

#include "games/cribbage/factors.hpp"

namespace parlour::cribbage {

int64_t order_of_two(int64_t modulus);

// Whether 2^(modulus - 1) leaves 1, as it does for every odd prime and a few other numbers.
bool passes_fermat_test(int64_t modulus);
// For a modulus that does, from the factors of modulus - 1.
int64_t order_from_factors(int64_t modulus, std::span<const PrimePower> factors);

// Modulo prime^1, ..., prime^exponent. The order modulo a product of coprime numbers is the least
// common multiple of their orders.
std::vector<int64_t> orders_modulo_powers(PrimePower power);

}  // namespace parlour::cribbage
