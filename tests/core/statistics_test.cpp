#include "core/statistics.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "core/text.hpp"

namespace parlour {
namespace {

TEST(Mean, HasTheStandardErrorWithDivisorNMinusOne) {
  const Mean mean = mean_of(1 + 2 + 6, 1 + 4 + 36, 3);
  EXPECT_EQ(mean.value, 3);
  EXPECT_DOUBLE_EQ(mean.standard_error, std::sqrt(7.0 / 3));
  EXPECT_TRUE(std::isnan(mean_of(5, 25, 1).standard_error));
}

TEST(Mean, OfEqualValuesHasNoErrorHoweverManyThereAre) {
  constexpr int64_t count = 999'999'999'999'999;
  const Mean mean = mean_of(int128_t{count} * 5999, int128_t{count} * 5999 * 5999, count);
  EXPECT_DOUBLE_EQ(mean.value, 5999);
  EXPECT_EQ(mean.standard_error, 0);
}

TEST(Mean, GivesBackItsSumsOrSaysThatOthersWouldDoToo) {
  std::mt19937_64 random(3);
  int unique = 0;
  constexpr int trials = 500;
  for (int trial = 0; trial < trials; ++trial) {
    Moments moments;
    const int bits = 1 + trial % 31;
    for (int i = 0; i < 1 + trial % 5; ++i) {
      moments.add(static_cast<int64_t>(random() >> (64 - bits)),
                  1 + static_cast<int64_t>(random() >> (24 + trial % 39)));
    }
    const Mean mean = mean_of(moments.sum, moments.sum_of_squares, moments.count);
    const SumsBehind sums = sums_behind(mean, moments.count).value_or(SumsBehind{});
    if (!sums.are_the_only_ones) continue;
    ++unique;
    ASSERT_TRUE(sums.sum == moments.sum && sums.sum_of_squares == moments.sum_of_squares) << trial;
  }
  EXPECT_GT(unique, trials / 4);
  EXPECT_LT(unique, trials);
}

// Newcombe, Statistics in Medicine 17 (1998) 857, table I.
TEST(Chance, HasWilsonsInterval) {
  EXPECT_NEAR(chance_of(81, 263).low95, 0.2553, 5e-5);
  EXPECT_NEAR(chance_of(81, 263).high95, 0.3662, 5e-5);
  EXPECT_EQ(chance_of(0, 20).low95, 0);
  EXPECT_NEAR(chance_of(0, 20).high95, 0.1611, 5e-5);
  EXPECT_EQ(chance_of(20, 20).high95, 1);
}

TEST(Text, ShowsNumbersAsPeopleReadThem) {
  EXPECT_EQ(with_commas(-123'456), "-123,456");
  EXPECT_EQ(with_commas(1'000'000), "1,000,000");
  EXPECT_EQ(rough_count(999'999), "1 M");
  EXPECT_EQ(rough_bytes(12'345'678), "12.3 MB");
  EXPECT_EQ(rough_time(200), "3 min 20 s");
  EXPECT_EQ((Table{{"a", "long"}, {{"100", "2"}}}.text()), "    a  long\n  100     2\n");
}

}  // namespace
}  // namespace parlour
