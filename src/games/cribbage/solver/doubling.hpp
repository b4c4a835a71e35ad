// Doubling needs no games. Write (a + b) / gcd(a, b) = 2^v * q with q odd: then `games` is v, and
// the start clears if q = 1, and otherwise cycles with the order of 2 modulo q as its period.
#pragma once

#include <unordered_map>
#include <vector>

#include "games/cribbage/period_table.hpp"
#include "games/cribbage/solver/fates.hpp"

namespace parlour::cribbage {

class Doubling {
 public:
  static constexpr int64_t most_totals_kept = int64_t{1} << 16;

  Doubling(const PeriodTable& table, Fates& fates, SettledStarts& progress)
      : table_(table), fates_(fates), progress_(progress) {}

  // The factors of a total that may recur are kept.
  void settle(int64_t a, int64_t total, int64_t position, bool may_recur = true);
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

  const Total& factored(int64_t odd_total);
  int64_t period_of(int64_t a, int64_t odd_total, bool may_recur);
  void sieve(const Line& line);

  const PeriodTable& table_;
  Fates& fates_;
  SettledStarts& progress_;
  std::unordered_map<int64_t, Total> totals_;
};

}  // namespace parlour::cribbage
