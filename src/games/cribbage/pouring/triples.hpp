// The games that any three players need under doubling, up to some sum of their holdings.
#pragma once

#include <algorithm>
#include <memory>
#include <mutex>
#include <vector>

#include "core/integers.hpp"
#include "core/poll.hpp"

namespace parlour::cribbage {

class TripleGames {
 public:
  // Takes no time or memory to speak of.
  explicit TripleGames(int64_t largest_sum) : largest_sum_(largest_sum) {}
  static double bytes(int64_t largest_sum);

  // Comes before any reading. Threads that call it at once share the work, and what a stopped call
  // has done is kept.
  void fill(const Poll& poll);

  // For a <= b <= c. The entries for c + 1, c + 2, ... follow it.
  const uint8_t& rising(int64_t a, int64_t b, int64_t c) const { return games_[place_of(a, b, c)]; }

  int in_any_order(int64_t a, int64_t b, int64_t c) const {
    const int64_t least = std::min(std::min(a, b), c);
    const int64_t greatest = std::max(std::max(a, b), c);
    return rising(least, a + b + c - least - greatest, greatest);
  }

 private:
  struct Sum {
    std::mutex filling;
    bool is_filled = false;
  };

  // The row of (a, b) has c from b to largest_sum - a - b, so the rows of one a shrink by 2.
  int64_t place_of(int64_t a, int64_t b, int64_t c) const {
    return first_places_[a] + (b - a) * (largest_sum_ - 2 * a - b + 2) + c - b;
  }
  void allocate();
  void fill_sum(int64_t sum, const Poll& poll);

  int64_t largest_sum_;
  std::mutex allocating_;
  std::vector<int64_t> first_places_;  // by a
  std::vector<Sum> sums_;
  std::unique_ptr<uint8_t[]> games_;
};

}  // namespace parlour::cribbage
