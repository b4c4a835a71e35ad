#pragma once

#include <gmpxx.h>

#include <optional>

namespace parlour::cribbage {

// The order of 2 modulo an odd number above 1, of any size. It is empty where it would need a
// factoring that takes more than a few seconds; the effort is counted in steps, so the answer does
// not depend on the machine.
std::optional<mpz_class> order_of_two(const mpz_class& modulus);

}  // namespace parlour::cribbage
