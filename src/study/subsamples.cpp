#include "study/subsamples.hpp"

#include <algorithm>
#include <cmath>

namespace parlour {
namespace {

constexpr double tail_exponent = 50;

// How far the mean of n terms strays, if each is within `reach` of its expectation (Bernstein).
double most_straying(double variance, double reach, double n) {
  const double linear = tail_exponent * reach / 3;
  return (linear + std::sqrt(linear * linear + 2 * tail_exponent * n * variance)) / n;
}

}  // namespace

Spread::Spread(std::span<const int64_t> counts) {
  Moments moments;
  for (int64_t value = 0; value < std::ssize(counts); ++value) moments.add(value, counts[value]);
  mean = mean_of(moments.sum, moments.sum_of_squares, moments.count).value;
  for (int64_t value = 0; value < std::ssize(counts); ++value) {
    if (counts[value] == 0) continue;
    const double share = static_cast<double>(counts[value]) / static_cast<double>(moments.count);
    const double distance = std::abs(static_cast<double>(value) - mean);
    const double square = distance * distance;
    variance += share * square;
    fourth_moment += share * square * square;
    reach = std::max(reach, distance);
  }
}

// Wilson's interval is widest at a half, and narrows towards both ends.
Margin best_early_margin(double chance, int64_t samples) {
  const auto n = static_cast<double>(samples);
  const double straying = most_straying(chance * (1 - chance), 1, n);
  const auto margin_at = [&](double successes) {
    return margin_of(chance_of(static_cast<int64_t>(std::clamp(successes, 0.0, n)), samples));
  };
  const Margin low = margin_at(std::floor(n * (chance - straying)));
  const Margin high = margin_at(std::ceil(n * (chance + straying)));
  return {high.estimate, std::min(low.half_width, high.half_width)};
}

// The early variance is the mean of the squared distances from the final mean, less the square of
// how far the early mean strays. Those squares are never negative, so their mean seldom falls far.
Margin best_early_margin(const Spread& all, double unseen_distance, int64_t samples) {
  const auto n = static_cast<double>(samples);
  const double straying = most_straying(all.variance, all.reach, n);
  const double fall = std::sqrt(2 * tail_exponent * all.fourth_moment / n);
  const double least_variance = std::max(all.variance - fall - straying * straying, 0.0);
  return margin_of({all.mean + straying, std::sqrt(least_variance / n)}, samples,
                   std::max(unseen_distance - straying, 0.0));
}

}  // namespace parlour
