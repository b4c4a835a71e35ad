// A sieve gives each odd number of a segment its least prime factor. Unless it is a prime power,
// its period is then the least common multiple of two earlier ones. A prime p has the period p - 1,
// less each factor that 2 can spare, and the factors of p - 1 are in the table too. So a segment
// needs only the totals up to half its own, and threads can fill neighbouring segments at once.
#include "games/cribbage/period_table.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <span>
#include <utility>

#include "games/cribbage/montgomery.hpp"
#include "games/cribbage/order.hpp"

namespace parlour::cribbage {
namespace {

// Whether 2^exponent leaves 1 modulo the prime, so that its order can spare the factor.
struct OrderTrial {
  Montgomery ring;
  uint32_t prime;
  uint32_t factor;
  uint32_t exponent;
};

// Calls passed(trial) for those that pass.
template <class Passed>
void run_order_trials(std::span<const OrderTrial> trials, const Passed& passed) {
  while (!trials.empty()) {
    const size_t count = std::min(powers_together, trials.size());
    std::array<const Montgomery*, powers_together> rings;
    std::array<uint64_t, powers_together> exponents;
    for (size_t i = 0; i < powers_together; ++i) {
      const OrderTrial& trial = trials[std::min(i, count - 1)];
      rings[i] = &trial.ring;
      exponents[i] = trial.exponent;
    }
    const std::array powers = powers_of_two(rings, exponents);
    for (size_t i = 0; i < count; ++i) {
      if (powers[i] == rings[i]->one()) passed(trials[i]);
    }
    trials = trials.subspan(count);
  }
}

// Entry [a][b] is a / gcd(a, b).
constexpr auto unshared_parts = [] {
  std::array<std::array<uint8_t, 128>, 128> parts{};
  for (size_t a = 1; a < parts.size(); ++a) {
    for (size_t b = 0; b < a; ++b) parts[a][b] = static_cast<uint8_t>(a / std::gcd(a, b));
  }
  return parts;
}();

// The first is usually small, and a look-up then spares the gcd's unpredictable branches.
template <class Number>
Number common_multiple(Number first, Number second) {
  const Number rest = second % first;
  if (first < std::ssize(unshared_parts)) return unshared_parts[first][rest] * second;
  return first / std::gcd(first, rest) * second;
}

}  // namespace

PeriodTable::PeriodTable(int64_t largest_total)
    : largest_total_(std::min(largest_total, most_totals)),
      periods_(std::make_unique_for_overwrite<int32_t[]>(largest_total_ + 1)),
      factors_(std::make_unique_for_overwrite<uint16_t[]>(largest_total_ / 2 + 1)),
      segments_(largest_total_ / segment_size + 1) {}

const PeriodTable& PeriodTable::none() {
  static const PeriodTable empty(0);
  return empty;
}

PeriodTable PeriodTable::repaid_by(double factorings, int64_t largest_total) {
  constexpr double totals_for_a_factoring = 8;
  const double repaid = std::min<double>(totals_for_a_factoring * factorings, most_totals);
  return PeriodTable(std::min(largest_total, static_cast<int64_t>(repaid)));
}

const int32_t* PeriodTable::periods(Range totals) const {
  for (int64_t at = totals.begin / segment_size; at * segment_size < totals.end; ++at) need(at);
  return periods_.get();
}

int64_t PeriodTable::period_of(int64_t a, int64_t odd_total) const {
  need(odd_total / segment_size);
  auto reduced = static_cast<uint32_t>(odd_total);
  auto held = static_cast<uint32_t>(a % odd_total);
  for (uint32_t rest = reduced; rest > 1;) {
    const uint32_t prime = least_factor(rest);
    rest /= prime;
    if (held % prime != 0) continue;
    held /= prime;
    reduced /= prime;
  }
  return periods_[reduced];
}

// Past the table, a small factor or two usually bring the rest within it.
std::vector<PrimePower> PeriodTable::factors(int64_t number) const {
  std::vector<PrimePower> powers;
  powers.reserve(8);
  const int twos = std::countr_zero(static_cast<uint64_t>(number));
  if (twos > 0) powers.push_back({2, twos});
  const int64_t rest = take_factors_until(number >> twos, largest_total_, powers);
  if (rest > 1) need(rest / segment_size);
  for (auto left = static_cast<uint32_t>(rest); left > 1;) {
    const uint32_t prime = least_factor(left);
    if (powers.empty() || powers.back().prime != prime) powers.push_back({prime, 0});
    ++powers.back().exponent;
    left /= prime;
  }
  return powers;
}

std::vector<int64_t> PeriodTable::orders(PrimePower power) const {
  std::vector<int64_t> found;
  for (int64_t modulus = 1; std::ssize(found) < power.exponent;) {
    modulus *= power.prime;
    if (!covers(modulus)) return orders_modulo_powers(power);
    found.push_back(order(modulus));
  }
  return found;
}

int64_t PeriodTable::uncovered_order(int64_t odd_total) const {
  if (odd_total == 1) return 0;
  if (covers(odd_total)) return order(odd_total);
  const int64_t power = least_small_factor(odd_total).value();
  if (power > 1 && power < odd_total) {
    return common_multiple(order(power), order(odd_total / power));
  }
  // A prime needs no proof here, which would cost more than its order.
  if (passes_fermat_test(odd_total)) return order_from_factors(odd_total, factors(odd_total - 1));

  int64_t found = 1;
  for (const PrimePower& each : prime_factors(odd_total)) {
    found = std::lcm(found, orders(each).back());
  }
  return found;
}

// Fills it, and all that are up to half as far.
void PeriodTable::need(int64_t segment) const {
  Segment& needed = segments_[segment];
  if (needed.is_filled) return;
  if (segment > 0) {
    for (int64_t earlier = first_unfilled_; earlier <= segment / 2; ++earlier) {
      need(earlier);
      first_unfilled_ = earlier + 1;
    }
  }
  const std::lock_guard lock(needed.filling);
  if (needed.is_filled) return;
  fill({segment * segment_size, std::min((segment + 1) * segment_size, largest_total_ + 1)});
  needed.is_filled = true;
}

void PeriodTable::fill(Range totals) const {
  sieve(totals);
  fill_primes(totals);
  if (totals.begin == 0) std::fill_n(periods_.get(), std::min<int64_t>(totals.end, 2), 0);
  for (int64_t odd = totals.begin + 1; odd < totals.end; odd += 2) {
    if (factors_[odd / 2] != 0) periods_[odd] = composite_period(static_cast<uint32_t>(odd));
  }
  for (int64_t even = totals.begin; even < totals.end; even += 2) {
    periods_[even] = periods_[even / 2];
  }
}

// Falling, so that the least factor is written last. In the first segment an odd number may be
// taken for a prime, but its own factors then write over it.
void PeriodTable::sieve(Range totals) const {
  std::fill(factors_.get() + totals.begin / 2, factors_.get() + totals.end / 2, 0);
  int64_t root = 1;
  while ((root + 2) * (root + 2) < totals.end) root += 2;
  for (int64_t prime = root; prime >= 3; prime -= 2) {
    if (factors_[prime / 2] != 0) continue;
    const int64_t first = prime * (std::max(prime, divide_up(totals.begin, prime)) | 1);
    for (int64_t at = first / 2; at < totals.end / 2; at += prime) {
      factors_[at] = static_cast<uint16_t>(prime);
    }
  }
}

// The trials of different factors do not depend on each other, so each round makes them all.
void PeriodTable::fill_primes(Range totals) const {
  std::vector<OrderTrial> trials;
  std::vector<OrderTrial> further;
  const auto spare = [&](const OrderTrial& trial) {
    periods_[trial.prime] /= static_cast<int32_t>(trial.factor);
    if (trial.exponent % trial.factor != 0) return;
    further.push_back({trial.ring, trial.prime, trial.factor, trial.exponent / trial.factor});
  };
  for (auto odd = static_cast<uint32_t>(std::max<int64_t>(totals.begin + 1, 3)); odd < totals.end;
       odd += 2) {
    if (factors_[odd / 2] != 0) continue;
    const Montgomery ring(odd);
    periods_[odd] = static_cast<int32_t>(odd - 1);
    // The trial of the factor 2 passes just when 2 is a square.
    if (odd % 8 == 1 || odd % 8 == 7) spare({ring, odd, 2, odd / 2});
    for (uint32_t rest = odd >> std::countr_zero(odd - 1), last = 0; rest > 1;) {
      const uint32_t factor = least_factor(rest);
      if (factor != last) trials.push_back({ring, odd, factor, (odd - 1) / factor});
      rest /= factor;
      last = factor;
    }
  }
  run_order_trials(trials, spare);
  while (!further.empty()) run_order_trials(std::exchange(further, {}), spare);
}

int32_t PeriodTable::composite_period(uint32_t odd) const {
  const uint32_t prime = factors_[odd / 2];
  uint32_t power = prime;
  uint32_t rest = odd / prime;
  for (; rest % prime == 0; rest /= prime) power *= prime;
  if (rest == 1) return static_cast<int32_t>(order_of_two(odd));
  return static_cast<int32_t>(common_multiple(periods_[power], periods_[rest]));
}

}  // namespace parlour::cribbage
