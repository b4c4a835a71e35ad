#include "core/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace parlour {
namespace {

// The first number from `low` on at which a condition holds that holds for all greater ones too,
// or else `high`.
template <class Condition>
int128_t first_where(int128_t low, int128_t high, const Condition& holds) {
  while (low < high) {
    const int128_t middle = low + (high - low) / 2;
    if (holds(middle)) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

}  // namespace

Mean mean_of(int128_t sum, int128_t sum_of_squares, int64_t count) {
  if (count == 0) return {NAN, NAN};
  const auto n = static_cast<double>(count);
  const double mean = static_cast<double>(sum) / n;
  if (count == 1) return {mean, std::numeric_limits<double>::quiet_NaN()};
  // The sum of squared deviations is sum_of_squares - sum^2/count. With sum = whole*count + rest it
  // is found in integers up to a last term below 1, so it neither overflows nor cancels.
  const int128_t whole = sum / count;
  const int128_t rest = sum % count;
  const int128_t integer_part = sum_of_squares - whole * (sum + rest) - rest * rest / count;
  const auto remainder = static_cast<int64_t>(rest * rest % count);
  const double deviations =
      static_cast<double>(integer_part - 1) + static_cast<double>(count - remainder) / n;
  return {mean, std::sqrt(deviations / (n - 1) / n)};
}

// The mean never falls as the sum rises, nor the error as the squares do, so bisection finds both.
std::optional<SumsBehind> sums_behind(const Mean& mean, int64_t count, int64_t least,
                                      int64_t most) {
  const auto value_at = [&](int128_t sum) { return mean_of(sum, 0, count).value; };
  const int128_t sum = first_where(int128_t{count} * least, int128_t{count} * most,
                                   [&](int128_t tried) { return value_at(tried) >= mean.value; });
  if (value_at(sum) != mean.value) return std::nullopt;
  if (count == 1) return SumsBehind{sum, sum * sum, true};

  const auto error_at = [&](int128_t squares) {
    return mean_of(sum, squares, count).standard_error;
  };
  const int128_t reach = std::max(-least, most);
  const int128_t squares = first_where(0, count * reach * reach, [&](int128_t tried) {
    return error_at(tried) >= mean.standard_error;
  });
  if (error_at(squares) != mean.standard_error) return std::nullopt;
  return SumsBehind{
      sum, squares,
      value_at(sum + 1) != mean.value && error_at(squares + 1) != mean.standard_error};
}

bool are_determined_by_their_mean(const Moments& moments) {
  const auto near = [&](int more_sum, int more_squares) {
    return mean_of(moments.sum + more_sum, moments.sum_of_squares + more_squares, moments.count);
  };
  const Mean mean = near(0, 0);
  return near(-1, 0).value != mean.value && near(1, 0).value != mean.value &&
         near(0, -1).standard_error != mean.standard_error &&
         near(0, 1).standard_error != mean.standard_error;
}

Chance chance_of(int64_t successes, int64_t trials, int64_t open) {
  if (trials == 0) return {NAN, NAN, NAN};
  if (open > 0) {
    Chance chance = chance_of(successes, trials);
    chance.high95 = chance_of(successes + open, trials).high95;
    return chance;
  }
  constexpr double z = 1.959963984540054;  // the 97.5% point of the normal distribution
  const auto n = static_cast<double>(trials);
  const auto hits = static_cast<double>(successes);
  const auto misses = static_cast<double>(trials - successes);
  const double centre = hits + z * z / 2;
  const double spread = z * std::sqrt(hits * misses / n + z * z / 4);
  return {hits / n, successes == 0 ? 0 : (centre - spread) / (n + z * z),
          successes == trials ? 1 : (centre + spread) / (n + z * z)};
}

}  // namespace parlour
