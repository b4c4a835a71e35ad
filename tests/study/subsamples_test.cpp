#include "study/subsamples.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>

namespace parlour {
namespace {

TEST(Subsamples, NoBeginningOfARunIsMorePreciseThanTheBound) {
  std::mt19937_64 random(5);
  constexpr double unseen_distance = 3;
  for (const double chance : {1e-4, 0.01, 0.5, 0.999}) {
    std::binomial_distribution<int64_t> draw(100, chance);
    std::vector<int64_t> counts(101);
    std::vector<Moments> beginnings;
    Moments all;
    while (all.count < 20'000) {
      const int64_t value = draw(random);
      ++counts[value];
      all.add(value, 1);
      if (all.count % Ladder::first_rung == 0) beginnings.push_back(all);
    }
    for (const Moments& early : beginnings) {
      const Mean mean = mean_of(early.sum, early.sum_of_squares, early.count);
      const Margin found = margin_of(mean, early.count, unseen_distance);
      const Margin bound = best_early_margin(Spread(counts), unseen_distance, early.count);
      ASSERT_GE(bound.estimate, found.estimate);
      ASSERT_LE(bound.half_width, found.half_width);
      // A bound that rules out nothing would be of no use.
      if (chance == 0.5) {
        ASSERT_GT(bound.half_width, found.half_width / 3);
      }
    }
  }
}

TEST(Subsamples, AChanceIsBoundedOnItsNarrowerSide) {
  constexpr int64_t samples = 4096;
  for (const int64_t successes : {0, 40, 2048, 4090}) {
    const Margin bound = best_early_margin(static_cast<double>(successes) / samples, samples);
    const auto five_errors =
        static_cast<int64_t>(5 * std::sqrt(std::min(successes, samples - successes)));
    for (const int64_t early : {successes - five_errors, successes + five_errors}) {
      const Margin found = margin_of(chance_of(std::clamp<int64_t>(early, 0, samples), samples));
      EXPECT_GE(bound.estimate, found.estimate);
      EXPECT_LE(bound.half_width, found.half_width);
    }
    EXPECT_GT(bound.half_width, 0);
  }
}

}  // namespace
}  // namespace parlour
