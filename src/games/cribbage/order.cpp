#include "games/cribbage/order.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

#include "games/cribbage/montgomery.hpp"

namespace parlour::cribbage {

bool passes_fermat_test(int64_t modulus) {
  const Montgomery ring(modulus);
  return ring.two_to_the(modulus - 1) == ring.one();
}

// The order divides modulus - 1. Each prime is left out of that exponent, and put back until the
// power is 1.
int64_t order_from_factors(int64_t modulus, std::span<const PrimePower> factors) {
  const Montgomery ring(modulus);
  int64_t order = 1;
  while (!factors.empty()) {
    const size_t count = std::min(powers_together, factors.size());
    std::array<uint64_t, powers_together> exponents{};
    for (size_t i = 0; i < count; ++i) exponents[i] = (modulus - 1) / factors[i].value();
    std::array powers = powers_of_two({&ring, &ring, &ring, &ring}, exponents);
    for (size_t i = 0; i < count; ++i) {
      const auto [prime, exponent] = factors[i];
      for (int left = exponent; powers[i] != ring.one();
           powers[i] = ring.raised(powers[i], prime)) {
        order *= prime;
        if (--left == 0) break;
      }
    }
    factors = factors.subspan(count);
  }
  return order;
}

std::vector<int64_t> orders_modulo_powers(PrimePower power) {
  std::vector<int64_t> orders{order_from_factors(power.prime, prime_factors(power.prime - 1))};
  // Each further power of the prime keeps the order or multiplies it by the prime.
  for (int64_t modulus = power.prime; std::ssize(orders) < power.exponent;) {
    modulus *= power.prime;
    const Montgomery ring(modulus);
    const int64_t order = orders.back();
    orders.push_back(ring.two_to_the(order) == ring.one() ? order : order * power.prime);
  }
  return orders;
}

int64_t order_of_two(int64_t modulus) {
  int64_t order = 1;
  for (const PrimePower& power : prime_factors(modulus)) {
    order = std::lcm(order, orders_modulo_powers(power).back());
  }
  return order;
}

}  // namespace parlour::cribbage
