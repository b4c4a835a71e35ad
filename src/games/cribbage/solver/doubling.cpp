// Along a line of consecutive amounts, gcd(a, b) is the largest divisor of the fixed amount that
// divides the total. So no gcd is taken: each divisor in rising order writes to every total that it
// divides. Periods depend on odd divisors alone, which makes 1.23 writes a start on average, and
// the first is a plain copy. Any other start is settled from the factors of its total. Past the
// table, the starts of one diagonal share those.
#include "games/cribbage/solver/doubling.hpp"

#include <bit>
#include <numeric>

#include "games/cribbage/factors.hpp"

namespace parlour::cribbage {
namespace {

int twos_in(int64_t number) { return std::countr_zero(static_cast<uint64_t>(number)); }
int64_t odd_part(int64_t number) { return number >> twos_in(number); }

std::vector<int64_t> rising_divisors(int64_t number) {
  std::vector<int64_t> divisors{1};
  for (const auto [prime, exponent] : prime_factors(number)) {
    const int64_t more = std::ssize(divisors) * exponent;
    for (int64_t i = 0; i < more; ++i) divisors.push_back(divisors[i] * prime);
  }
  std::ranges::sort(divisors);
  return divisors;
}

// The index of the line's first total that `divisor` divides.
int64_t first_multiple(const Line& line, int64_t divisor) {
  return (divisor - line.total_at(0) % divisor) % divisor;
}

// `games` is 0 unless the total has more twos than the fixed amount.
template <class Number>
void write_games(const Line line, Number* games) {
  const int twos = twos_in(line.fixed);
  const int64_t spacing = int64_t{2} << twos;
  for (int64_t i = first_multiple(line, spacing); i < line.size; i += spacing) {
    games[line.position_at(i)] = static_cast<Number>(twos_in(line.fixed + line.first + i) - twos);
  }
}

template <class Number>
void write_periods(const Line line, int64_t divisor, const int32_t* table, Number* periods) {
  const int64_t first = first_multiple(line, divisor);
  if (first >= line.size) return;
  const int64_t count = divide_up(line.size - first, divisor);
  const int32_t* from = table + line.total_at(first) / divisor;
  Number* to = periods + line.position_at(first);
  const int64_t stride = line.stride * divisor;
  if (stride == 1) {
    std::copy_n(from, count, to);
  } else {
    for (int64_t i = 0; i < count; ++i) to[i * stride] = static_cast<Number>(from[i]);
  }
}

}  // namespace

const Doubling::Total& Doubling::factored(int64_t odd_total) {
  if (const auto known = totals_.find(odd_total); known != totals_.end()) return known->second;
  progress_.poll();
  if (std::ssize(totals_) == most_totals_kept) totals_.clear();
  Total& total = totals_[odd_total];
  for (const PrimePower& power : prime_factors(odd_total)) {
    total.primes.push_back({power.prime, table_.orders(power)});
    total.coprime_period = std::lcm(total.coprime_period, total.primes.back().orders.back());
  }
  return total;
}

int64_t Doubling::period_of(int64_t a, int64_t odd_total, bool may_recur) {
  if (table_.covers(odd_total)) return table_.period_of(a, odd_total);
  if (!may_recur) {
    if (progress_.settled % 256 == 0) progress_.poll();
    return table_.order(odd_total / std::gcd(a, odd_total % a));
  }
  const Total& total = factored(odd_total);
  const auto divides_a = [&](const Total::Prime& each) { return a % each.prime == 0; };
  if (std::ranges::none_of(total.primes, divides_a)) return total.coprime_period;
  int64_t period = 1;
  for (const auto& [prime, orders] : total.primes) {
    size_t exponent = orders.size();
    for (int64_t rest = a; exponent > 0 && rest % prime == 0; rest /= prime) --exponent;
    if (exponent > 0) period = std::lcm(period, orders[exponent - 1]);
  }
  return period;
}

void Doubling::settle(int64_t a, int64_t total, int64_t position, bool may_recur) {
  Fate fate{Outcome::cleared, 0, 0};
  if (a != 0 && a != total) {
    fate.games = std::max(twos_in(total) - twos_in(a), 0);
    if (a % odd_part(total) != 0) {
      fate.outcome = Outcome::cycle;
      if (fates_.detail.period) fate.period = period_of(a, odd_part(total), may_recur);
    }
  }
  fates_.set(position, fate, Outcome::cycle);
  ++progress_.settled;
}

void Doubling::settle(const Line& line) {
  // A sieve has to repay the factoring of the fixed amount.
  const int64_t long_enough = line.fixed <= largest_int32 ? 32 : 4096;
  if (line.step == 1 && line.size >= long_enough && line.fixed > 0 &&
      (!fates_.detail.period || table_.covers(line.total_at(line.size - 1)))) {
    return sieve(line);
  }
  // The totals of a longer line are forgotten before the next line begins.
  const bool may_recur = line.size <= most_totals_kept;
  for (int64_t i = 0; i < line.size; ++i) {
    settle(line.a_at(i), line.total_at(i), line.position_at(i), may_recur);
  }
}

void Doubling::sieve(const Line& line) {
  const int64_t last_total = line.total_at(line.size - 1);
  if (fates_.detail.games) fates_.games.write(63, [&](auto* games) { write_games(line, games); });
  for (const int64_t divisor : rising_divisors(odd_part(line.fixed))) {
    if (fates_.detail.period) {
      fates_.periods.write(last_total, [&](auto* periods) {
        write_periods(line, divisor, table_.periods({line.total_at(0), last_total + 1}), periods);
      });
    }
    for (uint64_t total = divisor; total <= static_cast<uint64_t>(last_total); total *= 2) {
      const int64_t index = static_cast<int64_t>(total) - line.total_at(0);
      // Its games are written already, and its period is 0.
      if (index >= 0) fates_.set(line.position_at(index), {Outcome::cleared}, Outcome::cycle);
    }
  }
  progress_.settled += line.size;
}

}  // namespace parlour::cribbage
