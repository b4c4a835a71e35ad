// Small primes are tried in turn, each by one multiplication. What is left is split by Pollard's
// rho, in Brent's form, until every piece passes strong tests to bases that no composite of its
// size passes. So the result is proved, and depends on no random choice.
#include "games/cribbage/factors.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

#include "games/cribbage/montgomery.hpp"

namespace parlour::cribbage {
namespace {

// Multiplying by the inverse takes the prime's multiples to their quotients, and so takes every
// other number past the greatest quotient.
struct TrialPrime {
  uint64_t prime;
  uint64_t inverse;
  uint64_t greatest_quotient;

  // Returns how many times it could.
  int divide_out_of(uint64_t& number) const {
    int exponent = 0;
    for (; number * inverse <= greatest_quotient; number *= inverse) ++exponent;
    return exponent;
  }
};

// The odd primes below 1024.
constexpr std::array<TrialPrime, 171> trial_primes = [] {
  std::array<TrialPrime, 171> primes{};
  size_t count = 0;
  for (uint64_t odd = 3; count < primes.size(); odd += 2) {
    const auto divides = [&](const TrialPrime& each) { return odd % each.prime == 0; };
    if (std::any_of(primes.begin(), primes.begin() + count, divides)) continue;
    primes[count++] = {odd, inverse_modulo_word(odd), ~uint64_t{0} / odd};
  }
  return primes;
}();
constexpr uint64_t least_untried_square = uint64_t{1024} * 1024;

// The end of a strong test: `power` is the base to the odd part of the modulus less 1.
bool passes_strong_test(const Montgomery& ring, uint64_t power, int twos) {
  if (power == ring.one()) return true;
  for (; twos > 1 && power != ring.minus_one(); --twos) power = ring.times(power, power);
  return power == ring.minus_one();
}

// The bases go together, since each multiplication has to wait for the one before.
template <size_t count>
bool passes_strong_tests(const Montgomery& ring, std::array<uint64_t, count> bases, uint64_t odd,
                         int twos) {
  for (uint64_t& base : bases) base = ring.residue(base);
  std::array<uint64_t, count> powers = bases;
  for (auto bit = static_cast<int>(std::bit_width(odd)) - 1; bit-- > 0;) {
    for (uint64_t& power : powers) power = ring.times(power, power);
    if ((odd >> bit & 1) == 0) continue;
    for (size_t i = 0; i < count; ++i) powers[i] = ring.times(powers[i], bases[i]);
  }
  return std::ranges::all_of(powers,
                             [&](uint64_t power) { return passes_strong_test(ring, power, twos); });
}

// For a number that no trial prime divides. The two sets of bases are Jaeschke's and Sinclair's.
bool is_untried_prime(uint64_t number) {
  if (number < least_untried_square) return true;
  const Montgomery ring(number);
  const int twos = std::countr_zero(number - 1);
  const uint64_t odd = number >> twos;
  if (number < 4'759'123'141) return passes_strong_tests<3>(ring, {2, 7, 61}, odd, twos);
  return passes_strong_test(ring, ring.two_to_the(odd), twos) &&
         passes_strong_tests<6>(ring, {325, 9375, 28178, 450775, 9780504, 1795265022}, odd, twos);
}

// The walk x -> x^2 + shift comes round modulo a prime p in about sqrt(p) steps. Returns a divisor
// above 1, which is the number itself if all its primes come round at once.
uint64_t divisor_by_rho(uint64_t number, uint64_t shift) {
  constexpr int64_t steps_between_gcds = 128;
  const Montgomery ring(number);
  const auto next = [&](uint64_t x) { return ring.times(x, x) + shift; };
  const auto distance = [](uint64_t a, uint64_t b) { return a > b ? a - b : b - a; };
  uint64_t x = shift;
  for (int64_t length = 32;; length *= 2) {
    const uint64_t mark = x;
    const int64_t steps = std::min(length, steps_between_gcds);
    for (int64_t done = 0; done < length; done += steps) {
      uint64_t again = x;
      uint64_t product = 1;
      for (int64_t step = 0; step < steps; ++step) {
        x = next(x);
        product = ring.times(product, distance(x, mark));
      }
      uint64_t divisor = std::gcd(product, number);
      if (divisor == 1) continue;
      if (divisor < number) return divisor;
      do {
        again = next(again);
        divisor = std::gcd(distance(again, mark), number);
      } while (divisor == 1);
      return divisor;
    }
  }
}

void add_untried_primes(uint64_t number, std::vector<PrimePower>& powers) {
  if (is_untried_prime(number)) {
    const auto prime = static_cast<int64_t>(number);
    auto place = std::ranges::lower_bound(powers, prime, {}, &PrimePower::prime);
    if (place == powers.end() || place->prime != prime) place = powers.insert(place, {prime, 0});
    ++place->exponent;
    return;
  }
  uint64_t divisor = number;
  for (uint64_t shift = 1; divisor == number; ++shift) divisor = divisor_by_rho(number, shift);
  add_untried_primes(divisor, powers);
  add_untried_primes(number / divisor, powers);
}

}  // namespace

std::vector<PrimePower> prime_factors(int64_t number) {
  std::vector<PrimePower> powers;
  powers.reserve(8);
  const int twos = std::countr_zero(static_cast<uint64_t>(number));
  if (twos > 0) powers.push_back({2, twos});
  take_factors_until(number >> twos, 1, powers);
  return powers;
}

int64_t take_factors_until(int64_t odd, int64_t small_enough, std::vector<PrimePower>& powers) {
  if (odd <= small_enough) return odd;
  auto rest = static_cast<uint64_t>(odd);
  for (const TrialPrime& tried : trial_primes) {
    if (tried.prime * tried.prime > rest) break;
    const int exponent = tried.divide_out_of(rest);
    if (exponent == 0) continue;
    powers.push_back({static_cast<int64_t>(tried.prime), exponent});
    if (static_cast<int64_t>(rest) <= small_enough) return static_cast<int64_t>(rest);
  }
  if (rest > 1) add_untried_primes(rest, powers);
  return 1;
}

PrimePower least_small_factor(int64_t odd) {
  auto rest = static_cast<uint64_t>(odd);
  for (const TrialPrime& tried : trial_primes) {
    const int exponent = tried.divide_out_of(rest);
    if (exponent > 0) return {static_cast<int64_t>(tried.prime), exponent};
  }
  return {};
}

}  // namespace parlour::cribbage
