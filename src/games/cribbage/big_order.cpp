// FLINT's complete factoring cannot be stopped, so numbers are split here by trial division and by
// Pollard's rho method, within a budget. Every prime is proven.
#include "games/cribbage/big_order.hpp"

#include <flint/fmpz.h>
#include <flint/fmpz_factor.h>

#include <map>

#include "games/cribbage/order.hpp"

namespace parlour::cribbage {
namespace {

using Factors = std::map<mpz_class, uint64_t>;

int64_t bits_of(const mpz_class& number) {
  return static_cast<int64_t>(mpz_sizeinbase(number.get_mpz_t(), 2));
}

mpz_class power_of(const mpz_class& base, uint64_t exponent) {
  mpz_class power;
  mpz_pow_ui(power.get_mpz_t(), base.get_mpz_t(), exponent);
  return power;
}

mpz_class two_to_the(const mpz_class& exponent, const mpz_class& modulus) {
  mpz_class power = 2;
  mpz_powm(power.get_mpz_t(), power.get_mpz_t(), exponent.get_mpz_t(), modulus.get_mpz_t());
  return power;
}

// Divides it out, and says how often it went.
uint64_t remove_factor(mpz_class& number, const mpz_class& factor) {
  return mpz_remove(number.get_mpz_t(), number.get_mpz_t(), factor.get_mpz_t());
}

struct FlintInteger {
  explicit FlintInteger(const mpz_class& number) { fmpz_set_mpz(&value, number.get_mpz_t()); }
  FlintInteger(const FlintInteger&) = delete;
  FlintInteger& operator=(const FlintInteger&) = delete;
  ~FlintInteger() { fmpz_clear(&value); }

  fmpz value = 0;
};

class Factoring {
 public:
  std::optional<Factors> factors_of(mpz_class number) {
    Factors factors;
    for (uint64_t divisor = 2; divisor < 1 << 14 && !number.fits_slong_p(); ++divisor) {
      if (mpz_divisible_ui_p(number.get_mpz_t(), divisor) == 0) continue;
      factors[divisor] = remove_factor(number, divisor);
    }
    while (number > 1) {
      const std::optional<mpz_class> prime = prime_factor_of(number);
      if (!prime) return std::nullopt;
      factors[*prime] = remove_factor(number, *prime);
    }
    return factors;
  }

 private:
  // Proving a prime of this size takes about half a second.
  static constexpr int64_t most_bits = 700;

  std::optional<mpz_class> prime_factor_of(mpz_class number) {
    while (!number.fits_slong_p()) {
      if (bits_of(number) > most_bits) return std::nullopt;
      const FlintInteger candidate(number);
      if (fmpz_is_prime(&candidate.value) == 1) return number;
      const std::optional<mpz_class> divisor = divisor_of(number);
      if (!divisor) return std::nullopt;
      number = *divisor;
    }
    return prime_factors(number.get_si()).front().prime;
  }

  std::optional<mpz_class> divisor_of(const mpz_class& composite) {
    mpz_class divisor;
    for (int64_t degree = 2; degree * 14 <= bits_of(composite); ++degree) {
      if (mpz_root(divisor.get_mpz_t(), composite.get_mpz_t(), degree) != 0) return divisor;
    }
    FlintInteger number(composite);
    FlintInteger found(0);
    for (int64_t steps = 1024; steps * bits_of(composite) <= budget_; steps *= 4) {
      budget_ -= steps * bits_of(composite);
      FlintInteger start(2);
      FlintInteger increment(steps + 1);
      if (fmpz_factor_pollard_brent_single(&found.value, &number.value, &start.value,
                                           &increment.value, steps) == 0) {
        continue;
      }
      fmpz_get_mpz(divisor.get_mpz_t(), &found.value);
      if (divisor > 1 && divisor < composite) return divisor;
    }
    return std::nullopt;
  }

  int64_t budget_ = 1'000'000'000;  // steps of rho, times the bits of the number
};

// Numbers such as 2^n - 1 are hard to factor, but their order is small enough to count to.
std::optional<mpz_class> order_by_counting(const mpz_class& modulus) {
  // No power below the modulus can be 1.
  const int64_t first = bits_of(modulus) - 1;
  const int64_t steps = 1'000'000'000 / (first + 1000);
  mpz_class power = power_of(2, first);
  for (int64_t order = first + 1; order <= first + steps; ++order) {
    power *= 2;
    if (power > modulus) power -= modulus;
    if (power == 1) return order;
  }
  return std::nullopt;
}

}  // namespace

std::optional<mpz_class> order_of_two(const mpz_class& modulus) {
  if (modulus.fits_slong_p()) return order_of_two(modulus.get_si());
  if (std::optional<mpz_class> order = order_by_counting(modulus)) return order;

  Factoring factoring;
  const std::optional<Factors> factors = factoring.factors_of(modulus);
  if (!factors) return std::nullopt;
  mpz_class whole_order = 1;
  for (const auto& [prime, exponent] : *factors) {
    mpz_class order = prime - 1;
    const std::optional<Factors> factors_of_order = factoring.factors_of(order);
    if (!factors_of_order) return std::nullopt;
    for (const auto& [factor, times] : *factors_of_order) {
      while (order % factor == 0 && two_to_the(order / factor, prime) == 1) order /= factor;
    }
    // The order is the same modulo the first few powers of the prime, and each further power
    // multiplies it by the prime.
    uint64_t alike = 1;
    while (alike < exponent && two_to_the(order, power_of(prime, alike + 1)) == 1) ++alike;
    whole_order = lcm(whole_order, order * power_of(prime, exponent - alike));
  }
  return whole_order;
}

}  // namespace parlour::cribbage
