#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "games/jenga/fairness/solver.hpp"
#include "support/each_simd_target.hpp"

namespace parlour::jenga {
namespace {

// The recurrence in plain doubles, one position at a time.
std::vector<double> plain_chances(int64_t most_rows, RandomMoveRates rates) {
  using Level = std::vector<std::array<double, 2>>;  // by full rows + 1, and by who is to move
  std::vector<Level> levels(5, Level(most_rows + 3));
  std::vector<double> towers;
  for (int64_t level = 0; level <= 6 * most_rows; ++level) {
    const int64_t on_top = 2 * level % 3;
    const int64_t blocks = (level - 2 * on_top) / 3;
    Level& here = levels[level % 5];
    if (blocks == 0) here[1] = {0, 1};
    for (int64_t rows = 0; blocks > 0 && 2 * rows <= blocks; ++rows) {
      const int64_t at = rows + 1 + on_top / 2;
      const auto full = static_cast<double>(rows);
      const auto half = static_cast<double>(blocks - 2 * rows);
      for (const int mover : {0, 1}) {
        const double side = levels[(level + 4) % 5][at - 1][1 - mover];
        const double centre = levels[(level + 1) % 5][at - 1][1 - mover];
        const double last_side = levels[(level + 4) % 5][at][1 - mover];
        const auto [least, most] =
            std::minmax({full > 0 ? side : last_side, full > 0 ? centre : last_side,
                         half > 0 ? last_side : side});
        const double at_random =
            (full * (2 * side + centre) + half * last_side) / (3 * full + half);
        const double rate = mover == 0 ? rates.first : rates.second;
        here[rows + 1][mover] = rate * at_random + (1 - rate) * (mover == 0 ? most : least);
      }
    }
    if (level % 6 == 0) towers.push_back(here[level / 6 + 1][0]);
  }
  return towers;
}

TEST(JengaFairness, LanesRoundAsPlainDoublesDo) {
  for (const RandomMoveRates rates :
       {RandomMoveRates{0, 0}, {0.3, 0}, {0, 1}, {0.1, 0.7}, {1, 1e-18}}) {
    const std::vector<double> expected = plain_chances(150, rates);
    testing::on_each_simd_target(
        [&] { EXPECT_EQ(first_player_win_chances(150, rates, never_stop), expected); });
  }
}

TEST(JengaFairness, LanesRoundSubnormalChancesAsPlainDoublesDo) {
  constexpr int64_t rows = 300;
  const RandomMoveRates rates{0.9, 0};
  const std::vector<double> expected = plain_chances(rows, rates);
  ASSERT_GT(std::ranges::count_if(
                expected, [](double chance) { return std::fpclassify(chance) == FP_SUBNORMAL; }),
            3);
  testing::on_each_simd_target(
      [&] { EXPECT_EQ(first_player_win_chances(rows, rates, never_stop), expected); });
}

TEST(JengaFairness, GrundyValuesSayWhoWinsOnEveryTarget) {
  const std::vector<double> chances = plain_chances(200, {0, 0});
  const std::vector<int8_t> values = grundy_values(200, never_stop);
  for (size_t rows = 0; rows <= 200; ++rows) EXPECT_EQ(values[rows] != 0, chances[rows] == 1);
  testing::on_each_simd_target([&] { EXPECT_EQ(grundy_values(200, never_stop), values); });
}

}  // namespace
}  // namespace parlour::jenga
