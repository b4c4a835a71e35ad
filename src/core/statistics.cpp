#include "core/statistics.hpp"

#include <cmath>
#include <limits>

namespace parlour {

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

Chance chance_of(int64_t successes, int64_t trials) {
  if (trials == 0) return {NAN, NAN, NAN};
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
