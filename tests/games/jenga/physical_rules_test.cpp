#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "games/jenga/physical/game.hpp"
#include "games/jenga/physical/tower_random.hpp"

namespace parlour::jenga::physical {
namespace {

constexpr std::array<float, 3> full{1, 1, 1};
constexpr std::array<float, 3> centre_only{0, 1, 0};
constexpr std::array<float, 3> centre_gone{1, 0, 1};

TEST(PhysicalStatics, ALoadMayReachTheEdgeOfItsSupportButNotPassIt) {
  std::vector<Row> rows{{centre_only}, {full, {0, 12.5F}}};
  EXPECT_EQ(falling_row(rows, {}), no_fall);
  rows[1].offset[1] = std::nextafter(12.5F, 13.F);
  EXPECT_EQ(falling_row(rows, {}), 1);
  rows[1].offset[1] = 17;  // now three quarters of it pass the edge of row 0 too
  EXPECT_EQ(falling_row(rows, {}), 0);
}

TEST(PhysicalStatics, GravityMovesSidewaysByTheTiltForEachUnitOfHeight) {
  const std::vector<Row> rows{{centre_only}, {full}, {{1, 1, 2}}};
  const Support support = support_of(rows, {0.25F, -0.125F}, 0);
  const double height = (7.5 + 3 * 22.5 + 4 * 37.5) / 8;
  EXPECT_DOUBLE_EQ(support.line[0], 0.25 * height);
  EXPECT_DOUBLE_EQ(support.line[1], 25.0 / 8 - 0.125 * height);
  EXPECT_DOUBLE_EQ(support.margin(), 12.5 + support.line[1]);
}

TEST(PhysicalStatics, AContactSpansAGapOnlyIfItReachesBothSides) {
  std::vector<Row> rows{{centre_gone}, {full, {0, 24}}};
  EXPECT_EQ(support_of(rows, {}, 1).contact[1].low, -37.5);
  rows[1].offset[1] = 26;
  EXPECT_EQ(support_of(rows, {}, 1).contact[1].low, 12.5 - 26);
  EXPECT_EQ(support_of(rows, {}, 1).contact[1].high, 37.5 - 26);
  rows[1].offset[1] = 76;
  EXPECT_FALSE(support_of(rows, {}, 1).has_contact());
  EXPECT_FALSE(support_of(rows, {}, 1).holds());
}

// What the authors' C program gives, as listed in the tests of the Rust crate rand_xoshiro.
TEST(PhysicalRandom, WordsMatchTheReferenceGenerator) {
  TowerRandom random(RandomWords{1, 2, 3, 4});
  for (const uint32_t word : {641U, 1573767U, 3222811527U, 3517856514U, 836907274U, 4247214768U}) {
    EXPECT_EQ(random.word(), word);
  }
}

TEST(PhysicalRandom, NormalPairsAreBoxAndMullersToSinglePrecision) {
  for (uint64_t i = 0; i < 200'000; ++i) {
    const uint32_t radius_word = low_half(mix(i)) >> i % 32;  // so the far tail gets its share
    const uint32_t angle_word = high_half(mix(i));
    const double uniform = static_cast<float>(radius_word >> 1) + 0.5F;
    const double radius = std::sqrt(-2 * std::log(uniform * 0x1p-31));
    const double angle = static_cast<int32_t>(angle_word) * 0x1p-33 * std::numbers::pi;
    const double sign = angle_word % 2 == 0 ? 1 : -1;
    const auto pair = normal_pair(radius_word, angle_word);
    const uint32_t first = angle_word / 2 % 2;
    ASSERT_NEAR(pair[first], sign * radius * std::cos(angle), 4e-7 * radius);
    ASSERT_NEAR(pair[1 - first], sign * radius * std::sin(angle), 4e-7 * radius);
  }
  EXPECT_EQ(normal_pair(~0U, 0)[0], 0);
  EXPECT_NEAR(normal_pair(0, 0)[0], 6.66, 0.001);
}

// Counts, and does not sample: for each of many angles, how many radius words pass the level.
TEST(PhysicalRandom, TailsAreRightToSixStandardDeviations) {
  constexpr uint32_t angles = 1 << 14;
  for (const auto& [level, tolerance] :
       {std::pair{1.F, 1e-5}, {3.F, 1e-4}, {5.F, 1e-4}, {6.F, 1e-2}}) {
    for (const float sign : {1.F, -1.F}) {
      double chance = 0;
      for (uint32_t i = 0; i < angles; ++i) {
        const uint32_t angle_word = (i / 4 << 20) + (1 << 19) + i % 4;
        uint32_t passing = 0;
        for (uint32_t step = 1U << 31; step > 0; step /= 2) {
          if (sign * normal_pair(passing + step - 1, angle_word)[0] > level) passing += step;
        }
        chance += passing * 0x1p-32 / angles;
      }
      EXPECT_NEAR(chance / (std::erfc(level / std::numbers::sqrt2) / 2), 1, tolerance) << level;
    }
  }
}

TEST(PhysicalGame, MassesStayWithTheirBlocksAndDragMovesOneJointAlongTheBlock) {
  const Model model{StreamKey::of("game"), 6, 3, 1U << 30, 0.5F, 0.5F, 0.5F, 0};
  int raised_masses = 0;
  for (int64_t tower = 0; tower < 50; ++tower) {
    Game before;
    float in_hand = 0;
    play_game(model, tower, [&](const Game& game) {
      const Move move = game.moves.back();
      if (game.block_in_hand && !before.rows.empty()) {
        in_hand = before.rows[move.row].mass[move.slot];
        EXPECT_GE(in_hand, 0.1F);
        raised_masses += in_hand == 0.1F ? 1 : 0;
        EXPECT_LT(move.row, 5 + game.ending.turns / 3);
        for (int row = 0; row < std::ssize(game.rows); ++row) {
          for (const int axis : {0, 1}) {
            EXPECT_EQ(game.rows[row].offset[axis] != before.rows[row].offset[axis],
                      row == move.row + 1 && axis == move.row % 2);
          }
        }
      } else if (!game.block_in_hand && in_hand > 0) {
        EXPECT_GE(std::ranges::count(game.rows.back().mass, in_hand), 1);
        EXPECT_EQ(std::ranges::count(game.rows.back().mass, 0.F), 2 - game.ending.turns % 3);
      }
      before = game;
    });
  }
  EXPECT_GT(raised_masses, 0);
}

}  // namespace
}  // namespace parlour::jenga::physical
