#include "games/cribbage/order.hpp"

#include <numeric>

#include "games/cribbage/montgomery.hpp"

namespace parlour::cribbage {
namespace {

// The order divides prime - 1, so it is what is left when no factor more can be taken from that.
int64_t order_modulo_prime(int64_t prime) {
  const Montgomery ring(prime);
  int64_t order = prime - 1;
  for (const auto [factor, exponent] : prime_factors(prime - 1)) {
    for (int taken = 0; taken < exponent && ring.two_to_the(order / factor) == ring.one();
         ++taken) {
      order /= factor;
    }
  }
  return order;
}

}  // namespace

std::vector<int64_t> orders_modulo_powers(PrimePower power) {
  std::vector<int64_t> orders{order_modulo_prime(power.prime)};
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
