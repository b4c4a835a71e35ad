#include <algorithm>
#include <vector>

#include "games/jenga/physical/game.hpp"
#include "games/jenga/physical/kernel.hpp"
#include "support/each_simd_target.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "games/jenga/physical_kernel_test.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "games/jenga/physical/screen-inl.hpp"
#include "games/jenga/physical/tower_random-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace parlour::jenga::physical::HWY_NAMESPACE {

// How many of the lanes' draws differ from those of TowerRandom.
int count_wrong_draws(const StreamKey& key, int64_t first_tower, int draws) {
  LaneRandom lanes;
  lanes.seed(key, first_tower);
  std::vector<TowerRandom> singles;
  singles.reserve(lane_count());
  for (int lane = 0; lane < lane_count(); ++lane) singles.emplace_back(key, first_tower + lane);
  int wrong = 0;
  for (int draw = 0; draw < draws; ++draw) {
    LanePair normals;
    lanes.normals(0.7F, normals);
    PerLane<int32_t> picks;
    picks.set(below(lanes.word(), hn::Set(ints, draw)));
    for (int lane = 0; lane < lane_count(); ++lane) {
      if (singles[lane].normals(0.7F) != Pair{normals[0][lane], normals[1][lane]}) ++wrong;
      if (singles[lane].below(draw) != picks[lane]) ++wrong;
    }
  }
  return wrong;
}

// Whether the screen doubts the check that `game` is at.
bool screen_doubts(const Game& game) {
  const auto top = static_cast<int>(game.rows.size()) - 1;
  std::vector<LaneRow> rows(top + 2);
  std::array<LanePair, 2> tilts{};
  float largest_offset = 0;
  for (PerLane<float>& table : rows[0].mass) table[0] = 1;
  for (int row = 0; row <= top; ++row) {
    for (const int slot : {0, 1, 2}) rows[row + 1].mass[slot][0] = game.rows[row].mass[slot];
    for (const int axis : {0, 1}) {
      rows[row + 1].offset[axis][0] = game.rows[row].offset[axis];
      largest_offset = std::max(largest_offset, std::abs(game.rows[row].offset[axis]));
    }
  }
  const int check = game.block_in_hand ? 0 : 1;
  for (const int axis : {0, 1}) tilts[check][axis][0] = game.tilt[axis];
  LaneMasses laid{};
  if (!game.block_in_hand) std::swap(laid, rows.back().mass);
  return lanes_in_doubt(&rows[1], top, laid, tilts, hn::Set(floats, largest_offset))[check] % 2 ==
         1;
}

}  // namespace parlour::jenga::physical::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace parlour::jenga::physical {
HWY_EXPORT(count_wrong_draws);
HWY_EXPORT(screen_doubts);

namespace {

Model usual_model() { return {StreamKey::of("kernel"), 18, 3, 1431655765, 0.07F, 1, 1, 0.0087F}; }

void expect_the_literal_endings(const Model& model, int64_t first_tower, int64_t towers) {
  std::vector<Ending> literal(towers);
  for (int64_t i = 0; i < towers; ++i) literal[i] = play_game(model, first_tower + i).ending;
  testing::on_each_simd_target([&] {
    std::vector<Ending> endings(towers, {-7, -7});
    play_towers(model, first_tower, endings);
    const auto wrong = std::ranges::mismatch(endings, literal).in1;
    EXPECT_TRUE(wrong == endings.end()) << "tower " << first_tower + (wrong - endings.begin());
  });
}

TEST(PhysicalKernel, DrawsTheSameNumbersToTheBit) {
  testing::on_each_simd_target([] {
    EXPECT_EQ(HWY_DYNAMIC_DISPATCH(count_wrong_draws)(StreamKey::of("a"), (1LL << 32) - 2, 30'000),
              0);
  });
}

TEST(PhysicalKernel, MatchesTheRulesAtTheUsualNoise) {
  expect_the_literal_endings(usual_model(), 0, 3001);
}

TEST(PhysicalKernel, MatchesTheRulesOnRandomModels) {
  TowerRandom random(StreamKey::of("models"), 0);
  const auto noise = [&](float usual) {
    constexpr std::array factors{0.F, 1e-18F, 0.3F, 1.F, 1.F, 1.F, 3.F, 8.F, 30.F, 9e18F};
    return usual * factors.at(random.below(factors.size()));
  };
  for (int trial = 0; trial < 400; ++trial) {
    SCOPED_TRACE(trial);
    const Model model{.key = {random.word(), 0},
                      .layers = 1 + random.below(trial % 2 == 0 ? 5 : 24),
                      .full_row_weight = 1 + random.below(7) / 3.0,
                      .side_threshold = static_cast<uint32_t>(random.below(5)) << 29,
                      .mass_sd = noise(0.2F),
                      .placement_sd = noise(1),
                      .drag_sd = noise(1),
                      .tremor_sd = noise(0.02F)};
    expect_the_literal_endings(model, random.word() * int64_t{200'000}, random.below(150));
  }
}

TEST(PhysicalKernel, MatchesTheRulesOnTheTallestTowers) {
  Model model = usual_model();
  model.layers = most_layers;
  model.placement_sd = model.drag_sd = 0.22F;
  model.tremor_sd = 1e-4F;
  expect_the_literal_endings(model, 0, 2);
}

TEST(PhysicalKernel, HasRoomForTheLongestGame) {
  const Model only_sides{.key = {}, .layers = 7, .full_row_weight = 1, .side_threshold = 1U << 31};
  EXPECT_EQ(play_game(only_sides, 0).ending, (Ending{6 * 6 - 4, no_fall}));
  expect_the_literal_endings(only_sides, 0, 200);
}

// Shifts one joint of a standing tower until it falls by the least that a float can express.
Game barely_fallen(Game game, int row, int axis, float direction) {
  float& offset = game.rows[row].offset[axis];
  float standing = offset;
  float fallen = 200 * direction;
  for (int halving = 0; halving < 40; ++halving) {
    offset = (standing + fallen) / 2;
    (falling_row(game.rows, game.tilt) == no_fall ? standing : fallen) = offset;
  }
  offset = fallen;
  return game;
}

TEST(PhysicalScreen, DoubtsEveryFallHoweverNarrowAndLittleElse) {
  TowerRandom random(StreamKey::of("joints"), 0);
  std::vector<Game> standing;
  std::vector<Game> fallen;
  for (int tower = 0; tower < 24; ++tower) {
    Model model = usual_model();
    if (tower % 2 == 0) model.tremor_sd = 0;  // leaves only the slack for rounding
    play_game(model, tower, [&](const Game& game) {
      if (game.ending.fell()) return;
      standing.push_back(game);
      const int row = 1 + random.below(std::ssize(game.rows) - 1);
      const int axis = random.below(2);
      fallen.push_back(barely_fallen(game, row, axis, random.below(2) == 0 ? -1 : 1));
    });
  }
  testing::on_each_simd_target([&] {
    const auto doubts = [](const Game& game) { return HWY_DYNAMIC_DISPATCH(screen_doubts)(game); };
    EXPECT_EQ(std::ranges::count_if(fallen, doubts), std::ssize(fallen));
    EXPECT_LT(std::ranges::count_if(standing, doubts), std::ssize(standing) / 100);
  });
}

}  // namespace
}  // namespace parlour::jenga::physical
#endif
