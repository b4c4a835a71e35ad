#include "user/batch_sums.hpp"

#include <gtest/gtest.h>

#include <random>

#include "support/each_simd_target.hpp"

namespace parlour::user {
namespace {

TEST(BatchSums, AreThoseOfAPlainLoopAtEverySize) {
  constexpr int64_t edge = int64_t{1} << 28;
  std::mt19937_64 random(1);
  testing::on_each_simd_target([&] {
    for (const Limits limits : {Limits{0, 1},
                                {-3, 3},
                                {edge - 2, edge - 1},
                                {edge - 1, edge + 1},
                                {largest_int64 / 32 - 1, largest_int64 / 32}}) {
      for (const size_t count : {1, 7, 8, 37, 256}) {
        std::vector<int64_t> values(count);
        Sums plain;
        for (int64_t& value : values) {
          value = limits.least + static_cast<int64_t>(random() % (limits.most - limits.least + 1));
          plain += {value, int128_t{value} * value};
        }
        Sums sums;
        for (const int64_t wrong : {limits.least - 1, limits.most + 1, unset, largest_int64}) {
          std::vector<int64_t> spoilt = values;
          spoilt[random() % count] = wrong;
          EXPECT_FALSE(take_batch(spoilt, limits, sums)) << wrong;
        }
        EXPECT_TRUE(take_batch(values, limits, sums));
        EXPECT_TRUE(sums == plain);
        EXPECT_EQ(values, std::vector(count, unset));
      }
    }
  });
}

}  // namespace
}  // namespace parlour::user
