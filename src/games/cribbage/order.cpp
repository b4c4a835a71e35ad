#include "games/cribbage/order.hpp"

#include <flint/flint.h>
#include <flint/ulong_extras.h>

#include <algorithm>
#include <numeric>

namespace parlour::cribbage {
namespace {

// FLINT keeps tables of primes for each thread, and leaks them unless told that the thread ends.
struct FlintTables {
  ~FlintTables() { flint_cleanup(); }
};

bool power_is_one(int64_t base, int64_t exponent, int64_t modulus) {
  return n_powmod2(base % modulus, exponent, modulus) == 1;
}

// The order divides prime - 1, so it is what is left when no factor more can be taken from that.
int64_t order_modulo_prime(int64_t base, int64_t prime) {
  int64_t order = prime - 1;
  for (const PrimePower& factor : prime_factors(prime - 1)) {
    while (order % factor.prime == 0 && power_is_one(base, order / factor.prime, prime)) {
      order /= factor.prime;
    }
  }
  return order;
}

}  // namespace

std::vector<PrimePower> prime_factors(int64_t number) {
  std::vector<PrimePower> powers;
  if (number == 1) return powers;
  thread_local const FlintTables freed_with_the_thread;
  n_factor_t factors;
  n_factor_init(&factors);
  n_factor(&factors, number, /*proved=*/1);
  powers.reserve(factors.num);
  for (int i = 0; i < factors.num; ++i) {
    powers.push_back({static_cast<int64_t>(factors.p[i]), factors.exp[i]});
  }
  std::ranges::sort(powers, {}, &PrimePower::prime);
  return powers;
}

std::vector<int64_t> orders_modulo_powers(int64_t base, PrimePower power) {
  std::vector<int64_t> orders{order_modulo_prime(base, power.prime)};
  // Each further power of the prime keeps the order or multiplies it by the prime.
  for (int64_t modulus = power.prime; std::ssize(orders) < power.exponent;) {
    modulus *= power.prime;
    const int64_t order = orders.back();
    orders.push_back(power_is_one(base, order, modulus) ? order : order * power.prime);
  }
  return orders;
}

int64_t multiplicative_order(int64_t base, int64_t modulus) {
  int64_t order = 1;
  for (const PrimePower& power : prime_factors(modulus)) {
    order = std::lcm(order, orders_modulo_powers(base, power).back());
  }
  return order;
}

}  // namespace parlour::cribbage
