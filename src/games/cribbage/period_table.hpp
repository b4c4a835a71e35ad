// The period under doubling of the starts whose total, in lowest terms, is some number.
#pragma once

#include <atomic>
#include <bit>
#include <memory>
#include <mutex>
#include <vector>

#include "games/cribbage/factors.hpp"

namespace parlour::cribbage {

// Threads share it, and fill each part when it is first needed. What it does not cover is computed.
class PeriodTable {
 public:
  static constexpr int64_t most_totals = int64_t{1} << 25;

  // It covers the totals up to that one, or most_totals.
  explicit PeriodTable(int64_t largest_total);
  static const PeriodTable& none();
  // For work that would otherwise take about so many factorings.
  static PeriodTable repaid_by(double factorings, int64_t largest_total);

  double bytes() const { return 5 * static_cast<double>(largest_total_); }
  bool covers(int64_t total) const { return total <= largest_total_; }

  void fill_all() const { periods({0, largest_total_ + 1}); }

  // By total, and 0 for a power of two. It holds these totals, which are covered, and their
  // divisors.
  const int32_t* periods(Range totals) const;
  // The same for one total of any size: the order of 2 modulo its odd part.
  int64_t order(int64_t total) const {
    if (!covers(total))
      return uncovered_order(total >> std::countr_zero(static_cast<uint64_t>(total)));
    if (!segments_[total / segment_size].is_filled) need(total / segment_size);
    return periods_[total];
  }
  // Of the start that gives A the holding a, for an odd total that is covered.
  int64_t period_of(int64_t a, int64_t odd_total) const;

  // These are as in factors.hpp and order.hpp, for numbers above 1 of any size.
  std::vector<PrimePower> factors(int64_t number) const;
  std::vector<int64_t> orders(PrimePower power) const;

 private:
  struct Segment {
    std::atomic<bool> is_filled;
    std::mutex filling;
  };
  static constexpr int64_t segment_size = 1 << 13;

  int64_t uncovered_order(int64_t odd_total) const;
  void need(int64_t segment) const;
  void fill(Range totals) const;
  void sieve(Range totals) const;
  void fill_primes(Range totals) const;
  int32_t composite_period(uint32_t odd) const;
  uint32_t least_factor(uint32_t odd) const {
    return factors_[odd / 2] == 0 ? odd : factors_[odd / 2];
  }

  int64_t largest_total_;
  std::unique_ptr<int32_t[]> periods_;
  std::unique_ptr<uint16_t[]> factors_;  // the least, by half an odd number; 0 for a prime
  mutable std::vector<Segment> segments_;
  mutable std::atomic<int64_t> first_unfilled_ = 0;  // or an earlier segment
};

}  // namespace parlour::cribbage
