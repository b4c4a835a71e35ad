// Along a line, gcd(a, b) is the largest divisor of the fixed amount that divides the total. So no
// gcd is taken: each divisor in rising order writes to every total that it divides. Periods depend
// on odd divisors alone, which makes 1.23 writes a start on average, and the first is a plain copy.
//
// Past the table, the sieve writes the reduced totals, whose periods are remembered from line to
// line. A period that is not, and any start on no line, comes from the factors of its total, which
// the starts of one diagonal share.
#include "games/cribbage/solver/doubling.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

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

// The totals of a line that some number divides, and their quotients.
struct Multiples {
  int64_t count = 0;
  int64_t first_index = 0;
  int64_t index_step = 1;
  int64_t first_quotient = 0;
  int64_t quotient_step = 1;
};

// Close neighbours stay together in the cache, and numbers with a wide step do not all meet.
uint64_t scattered(int64_t number) {
  const auto bits = static_cast<uint64_t>(number);
  return bits + ((bits >> 16) * 0x9e37'79b9'7f4a'7c15 >> 48);
}

// For coprime numbers.
int64_t inverse_modulo(int64_t number, int64_t modulus) {
  int64_t inverse = 0;
  int64_t next = 1;
  for (int64_t rest = modulus; number != 0;) {
    inverse = std::exchange(next, inverse - rest / number * next);
    rest = std::exchange(number, rest % number);
  }
  return inverse < 0 ? inverse + modulus : inverse;
}

Multiples multiples_of(int64_t divisor, const Line& line) {
  const int64_t common = std::gcd(divisor, line.step % divisor);
  const int64_t short_by = (divisor - line.total_at(0) % divisor) % divisor;
  if (short_by % common != 0) return {};
  const int64_t spacing = divisor / common;
  const int64_t step = line.step / common;
  const auto first =
      static_cast<int64_t>(int128_t{short_by / common} * inverse_modulo(step, spacing) % spacing);
  if (first >= line.size) return {};
  return {.count = (line.size - 1 - first) / spacing + 1,
          .first_index = first,
          .index_step = std::min(spacing, line.size),
          .first_quotient = line.total_at(first) / divisor,
          .quotient_step = step};
}

// `games` is 0 unless the total has more twos than the fixed amount.
template <class Number>
void write_games(const Line line, Number* games) {
  const int twos = twos_in(line.fixed);
  const Multiples some = multiples_of(int64_t{2} << twos, line);
  for (int64_t i = 0; i < some.count; ++i) {
    games[line.position_at(some.first_index + i * some.index_step)] =
        static_cast<Number>(int64_t{1} + twos_in(some.first_quotient + i * some.quotient_step));
  }
}

template <class Number>
void write_periods(const Line line, const Multiples some, const int32_t* table, Number* periods) {
  const int32_t* from = table + some.first_quotient;
  Number* to = periods + line.position_at(some.first_index);
  const int64_t stride = line.stride * some.index_step;
  if (stride == 1 && some.quotient_step == 1) {
    std::copy_n(from, some.count, to);
    return;
  }
  for (int64_t i = 0; i < some.count; ++i) {
    to[i * stride] = static_cast<Number>(from[i * some.quotient_step]);
  }
}

}  // namespace

const Doubling::Total& Doubling::factored(int64_t odd_total) {
  if (const auto known = totals_.find(odd_total); known != totals_.end()) return known->second;
  if (std::ssize(totals_) == most_totals_kept) totals_.clear();
  Total& total = totals_[odd_total];
  for (const PrimePower& power : table_.factors(odd_total)) {
    total.primes.push_back({power.prime, table_.orders(power)});
    total.coprime_period = std::lcm(total.coprime_period, total.primes.back().orders.back());
  }
  return total;
}

int64_t Doubling::period_of(int64_t a, int64_t odd_total) {
  if (table_.covers(odd_total)) return table_.period_of(a, odd_total);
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

void Doubling::settle(int64_t a, int64_t total, int64_t position) {
  Fate fate{Outcome::cleared, 0, 0};
  if (a != 0 && a != total) {
    fate.games = std::max(twos_in(total) - twos_in(a), 0);
    if (a % odd_part(total) != 0) {
      fate.outcome = Outcome::cycle;
      if (fates_.detail.period) fate.period = period_of(a, odd_part(total));
    }
  }
  fates_.set(position, fate, Outcome::cycle);
  progress_.step();
}

void Doubling::settle(const Line& line) {
  // A sieve has to repay the factoring of the fixed amount, which grows as its fourth root.
  const double factoring = std::sqrt(std::sqrt(static_cast<double>(line.fixed)));
  const double single_start = fates_.detail.period ? 200 : 20;
  const bool repays = static_cast<double>(line.size) * single_start >= factoring;
  if (repays && line.fixed > 0) return sieve(line);
  for (int64_t i = 0; i < line.size; ++i)
    settle(line.a_at(i), line.total_at(i), line.position_at(i));
}

void Doubling::sieve(const Line& line) {
  const int64_t first_total = line.total_at(0);
  const int64_t last_total = line.total_at(line.size - 1);
  const std::vector<int64_t> divisors = rising_divisors(odd_part(line.fixed));
  if (fates_.detail.games) fates_.games.write(63, [&](auto* games) { write_games(line, games); });
  if (fates_.detail.period && !table_.covers(last_total)) {
    write_far_periods(line, divisors);
  } else if (fates_.detail.period) {
    const int32_t* const table = table_.periods({first_total, last_total + 1});
    fates_.periods.write(last_total, [&](auto* periods) {
      for (const int64_t divisor : divisors) {
        write_periods(line, multiples_of(divisor, line), table, periods);
      }
    });
  }
  for (const int64_t divisor : divisors) {
    for (uint64_t total = divisor; total <= static_cast<uint64_t>(last_total); total *= 2) {
      const int64_t along = static_cast<int64_t>(total) - first_total;
      if (along < 0 || along % line.step != 0) continue;
      // Its games are written already, and its period is 0.
      fates_.set(line.position_at(along / line.step), {Outcome::cleared}, Outcome::cycle);
    }
  }
  progress_.count(line.size);
}

void Doubling::write_far_periods(const Line& line, std::span<const int64_t> divisors) {
  reduced_totals_.resize(line.size);
  for (const int64_t divisor : divisors) {
    const Multiples some = multiples_of(divisor, line);
    for (int64_t i = 0; i < some.count; ++i) {
      reduced_totals_[some.first_index + i * some.index_step] =
          some.first_quotient + i * some.quotient_step;
    }
  }

  // The totals of a longer line are forgotten before the next line begins.
  const bool may_recur = line.size <= most_totals_kept;
  known_.resize(most_totals_kept);
  int64_t periods_found = 0;
  const auto period_at = [&](int64_t index) -> int64_t {
    const int64_t reduced = odd_part(reduced_totals_[index]);
    if (reduced == 1) return 0;
    if (++periods_found % 64 == 0) progress_.poll(index);
    if (!may_recur) return table_.order(reduced);
    return period_of(line.fixed, odd_part(line.total_at(index)));
  };
  fates_.periods.write(line.total_at(line.size - 1), [&]<class Number>(Number* periods) {
    for (int64_t i = 0; i < line.size; ++i) {
      const int64_t reduced = reduced_totals_[i];
      KnownPeriod& known = known_[scattered(reduced) % most_totals_kept];
      if (known.reduced_total != reduced) known = {reduced, period_at(i)};
      periods[line.position_at(i)] = static_cast<Number>(known.period);
    }
  });
}

}  // namespace parlour::cribbage
