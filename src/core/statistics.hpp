// Means and intervals from exact integer sums. Only +, -, *, / and the square root are used, which
// IEEE 754 fixes to the bit.
#pragma once

#include "core/integers.hpp"

namespace parlour {

// Of some whole numbers. For a chance they are 1 for each success and 0 for each failure.
struct Moments {
  int64_t count = 0;
  int128_t sum = 0;
  int128_t sum_of_squares = 0;
  // Where a limit can leave a sample undecided: how many are, and out of how many.
  int64_t undecided = 0;
  int64_t samples = 0;

  void add(int64_t value, int64_t times) {
    count += times;
    sum += int128_t{value} * times;
    sum_of_squares += int128_t{value} * value * times;
  }
};

struct Mean {
  double value = 0;
  double standard_error = 0;  // with divisor n - 1; NaN for a single sample
};

// NaN for a count of 0.
Mean mean_of(int128_t sum, int128_t sum_of_squares, int64_t count);

// Sums from which mean_of gives that very mean. A double holds 53 bits, so large sums have
// neighbours that give it too.
struct SumsBehind {
  int128_t sum = 0;
  int128_t sum_of_squares = 0;
  bool are_the_only_ones = false;
};

// For a count above 0 of numbers from `least` to `most`. Empty if no sums give that mean.
std::optional<SumsBehind> sums_behind(const Mean& mean, int64_t count, int64_t least = 0,
                                      int64_t most = int64_t{1} << 31);
// Whether sums_behind() would find these sums and no others.
bool are_determined_by_their_mean(const Moments& moments);

struct Chance {
  double value = 0;
  double low95 = 0;  // Wilson's interval
  double high95 = 0;
};

// NaN for no trials. Of the failures, `open` may yet be successes, and count so in the upper end.
Chance chance_of(int64_t successes, int64_t trials, int64_t open = 0);

}  // namespace parlour
