// Doubling needs no games. Write (a + b) / gcd(a, b) = 2^v * q with q odd: then `games` is v, and
// the start clears if q = 1, and otherwise cycles with the order of 2 modulo q as its period.
#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "games/cribbage/period_table.hpp"
#include "games/cribbage/solver/fates.hpp"

namespace parlour::cribbage {

class Doubling {
 public:
  static constexpr int64_t most_totals_kept = int64_t{1} << 16;

  Doubling(const PeriodTable& table, Fates& fates, Pacer& progress)
      : table_(table), fates_(fates), progress_(progress) {}

  void settle(int64_t a, int64_t total, int64_t position);
  void settle(const Line& line);

 private:
  // An odd total, factored.
  struct Total {
    struct Prime {
      int64_t prime;
      std::vector<int64_t> orders;  // of 2, modulo each of its powers that divides the total
    };
    std::vector<Prime> primes;
    int64_t coprime_period = 1;
  };
  struct KnownPeriod {
    int64_t reduced_total = 0;
    int64_t period = 0;
  };

  const Total& factored(int64_t odd_total);
  int64_t period_of(int64_t a, int64_t odd_total);
  void sieve(const Line& line);
  void write_far_periods(const Line& line, std::span<const int64_t> divisors);

  const PeriodTable& table_;
  Fates& fates_;
  Pacer& progress_;
  std::unordered_map<int64_t, Total> totals_;
  std::vector<int64_t> reduced_totals_;  // of a line, each over its odd gcd
  std::vector<KnownPeriod> known_;
};

}  // namespace parlour::cribbage
