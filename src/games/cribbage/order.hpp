// The order of 2 modulo odd numbers below 2^63: the least k >= 1 for which 2^k leaves 1.
#pragma once

#include <vector>

#include "games/cribbage/factors.hpp"

namespace parlour::cribbage {

int64_t order_of_two(int64_t modulus);

// Modulo prime^1, ..., prime^exponent. The order modulo a product of coprime numbers is the least
// common multiple of their orders.
std::vector<int64_t> orders_modulo_powers(PrimePower power);

}  // namespace parlour::cribbage
