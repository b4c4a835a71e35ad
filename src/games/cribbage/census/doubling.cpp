// With total = 2^v * q and q odd, the multiples of q clear and the other starts cycle. The start q
// takes longest to clear, and every period divides that of the start 1.
#include "games/cribbage/census/doubling.hpp"

#include <bit>
#include <numeric>
#include <span>

namespace parlour::cribbage {
namespace {

// The starts of an odd total whose share, in lowest terms, has some one denominator.
struct DoublingClass {
  int64_t starts;
  int64_t period;
};

// One for each divisor, from 1 to the total itself.
std::vector<DoublingClass> doubling_classes(int64_t odd_total, const PeriodTable& periods) {
  std::vector<DoublingClass> classes{{1, 1}};
  for (const PrimePower& power : periods.factors(odd_total)) {
    const size_t without_prime = classes.size();
    classes.reserve(without_prime * (power.exponent + 1));
    int64_t divisor = 1;
    for (const int64_t order : periods.orders(power)) {
      const int64_t coprime = divisor * (power.prime - 1);
      divisor *= power.prime;
      for (size_t i = 0; i < without_prime; ++i) {
        classes.push_back({classes[i].starts * coprime, std::lcm(classes[i].period, order)});
      }
    }
  }
  return classes;
}

[[gnu::noinline]] void add_doubling_sums(int twos, int64_t odd, const PeriodTable& periods,
                                         Census& census) {
  // Of the starts that clear, 2^(g - 1) take g games.
  census.sums.games = int128_t{twos - 1} * (census.cleared + 1) + 1;
  if (odd == 1) return;
  // Each start of q is on a cycle, and 2^v starts of the total lead to it.
  const std::vector<DoublingClass> classes = doubling_classes(odd, periods);
  for (const auto& [starts, period] : std::span(classes).subspan(1)) {
    census.sums.periods += int128_t{starts << twos} * period;
    census.sums.cycles += starts / period;
  }
  census.longest_period = classes.back().period;
}

}  // namespace

Census doubling_census(int64_t total, bool with_sums, const PeriodTable& periods) {
  const int twos = std::countr_zero(static_cast<uint64_t>(total));
  const int64_t cleared = (int64_t{1} << twos) - 1;
  Census census{.cleared = cleared, .cycle = total - 1 - cleared, .longest_ending = twos};
  if (with_sums) {
    add_doubling_sums(twos, total >> twos, periods, census);
  } else {
    census.longest_period = periods.order(total);
  }
  return census;
}

}  // namespace parlour::cribbage
