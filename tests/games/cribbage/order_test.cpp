// Factors, orders of 2, and the table of periods.
#include "games/cribbage/order.hpp"

#include <flint/ulong_extras.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>
#include <thread>

#include "games/cribbage/period_table.hpp"
#include "games/cribbage/rules.hpp"

namespace parlour::cribbage {
namespace {

// FLINT proves the primes, so the factors can only be these.
void expect_true_factors(int64_t number) {
  int128_t product = 1;
  int64_t last = 1;
  for (const auto [prime, exponent] : prime_factors(number)) {
    ASSERT_TRUE(prime > last && exponent > 0 && n_is_prime(prime) != 0) << number;
    for (int i = 0; i < exponent; ++i) product *= prime;
    last = prime;
  }
  ASSERT_TRUE(product == number) << number;
}

void expect_true_order(int64_t odd) {
  const int64_t order = order_of_two(odd);
  ASSERT_EQ(n_powmod2(2, order, odd), 1U) << odd;
  for (const PrimePower& power : prime_factors(order)) {
    ASSERT_NE(n_powmod2(2, order / power.prime, odd), 1U) << odd;
  }
}

TEST(Factors, AreTrueForSmallRandomAndLargestNumbers) {
  for (int64_t i = 0; i < 3000; ++i) {
    expect_true_factors(1 + i);
    expect_true_factors(1031 * 1031 - 1500 + i);
  }
  std::mt19937_64 random(8);
  for (int trial = 0; trial < 3000; ++trial) {
    expect_true_factors(static_cast<int64_t>(random() >> (1 + trial % 45) | 1));
  }
  for (int64_t i = 0; i < 200; ++i) expect_true_factors(largest_int64 - i);
  EXPECT_EQ(prime_factors(2 * largest_amount),
            (std::vector<PrimePower>{{2, 1}, {3, 1}, {715827883, 1}, {2147483647, 1}}));
}

TEST(Factors, AreTrueForPowersAndCloseProductsOfUntriedPrimes) {
  for (const uint64_t from : {1020U, 5000U, 55'000U, 2'097'000U, 3'037'000'000U}) {
    auto prime = static_cast<int64_t>(n_nextprime(from, 1));
    for (int trial = 0; trial < (from < 10'000 ? 200 : 4); ++trial) {
      const auto next = static_cast<int64_t>(n_nextprime(prime, 1));
      expect_true_factors(prime * next);
      for (int128_t power = prime; power <= largest_int64; power *= prime) {
        expect_true_factors(static_cast<int64_t>(power));
      }
      prime = next;
    }
  }
}

TEST(Factors, SplitCompositesThatPassManyStrongTests) {
  for (const int64_t number :
       {int64_t{1'194'649}, int64_t{25'326'001}, int64_t{4'759'123'141}, int64_t{2'152'302'898'747},
        int64_t{341'550'071'728'321}, int64_t{3'825'123'056'546'413'051}}) {
    expect_true_factors(number);
  }
}

TEST(Order, IsTheFirstPowerThatGivesOne) {
  for (int64_t modulus = 1; modulus <= 3000; modulus += 2) {
    int64_t order = 1;
    for (int64_t power = 2 % modulus; power != 1 % modulus; power = power * 2 % modulus) ++order;
    ASSERT_EQ(order_of_two(modulus), order) << modulus;
  }
}

TEST(Order, IsTrueForRandomAndLargestNumbers) {
  std::mt19937_64 random(9);
  for (int trial = 0; trial < 1000; ++trial) {
    expect_true_order(static_cast<int64_t>(random() >> (1 + trial % 45) | 3));
  }
  for (int64_t i = 0; i < 200; i += 2) expect_true_order(largest_int64 - i);
  EXPECT_EQ(order_of_two(largest_amount), 62);
}

TEST(Order, DoesNotGrowAtTheSquareOfAWieferichPrime) {
  EXPECT_EQ(orders_modulo_powers({1093, 3}), (std::vector<int64_t>{364, 364, 364 * 1093}));
}

TEST(PeriodTable, MatchesTheRulesOnBothSidesOfItsEnd) {
  for (const int64_t end : {0, 1, 2, 3, 9, 100, 101}) {
    const PeriodTable table(end);
    for (int64_t total = 2; total <= 250; ++total) {
      const int64_t period = play(1, total - 1, {}).period;
      if (table.covers(total)) {
        ASSERT_EQ(table.periods({total, total + 1})[total], period) << end << " " << total;
      }
      if (total % 2 == 0) continue;
      ASSERT_EQ(table.order(total), period) << end << " " << total;
      ASSERT_EQ(table.factors(total), prime_factors(total));
      for (int64_t a = 1; a < total && table.covers(total); ++a) {
        ASSERT_EQ(table.period_of(a + (total << 50), total), play(a, total - a, {}).period);
      }
    }
  }
}

TEST(PeriodTable, GivesTrueOrdersPastItsEnd) {
  const PeriodTable table(5000);
  // Composites that pass Fermat's test are among them.
  std::vector<int64_t> odds{
      1093 * 1093,  3511 * 3511, 25'326'001, 4'759'123'141, 3'825'123'056'546'413'051,
      largest_int64};
  std::mt19937_64 random(12);
  for (int trial = 0; trial < 2000; ++trial) {
    odds.push_back(static_cast<int64_t>(random() >> (20 + trial % 32) | 3));
  }
  for (const int64_t odd : odds) {
    ASSERT_EQ(table.order(odd), order_of_two(odd)) << odd;
    ASSERT_EQ(table.factors(odd - 1), prime_factors(odd - 1)) << odd;
  }
}

TEST(PeriodTable, IsFilledByThreadsInAnyOrder) {
  constexpr int64_t end = int64_t{1093} * 1093;
  const PeriodTable table(end);
  const auto check = [&](int64_t first, int64_t step) {
    for (int64_t odd = first; odd > 1 && odd <= end; odd += step) {
      ASSERT_EQ(table.order(odd), order_of_two(odd)) << odd;
    }
  };
  const std::jthread falling(check, end, -202);
  const std::jthread from_the_middle(check, end / 2 | 1, 94);
  check(3, 46);
}

}  // namespace
}  // namespace parlour::cribbage
