#include <algorithm>
#include <optional>
#include <vector>

#include "games/jenga/physical/game.hpp"
#include "games/jenga/physical/kernel.hpp"
#include "support/each_simd_target.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "games/jenga/physical_kernel_test.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "games/jenga/physical/falling_row-inl.hpp"
#include "games/jenga/physical/resting-inl.hpp"
#include "games/jenga/physical/screen-inl.hpp"
#include "games/jenga/physical/tower_random-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace parlour::jenga::physical::HWY_NAMESPACE {

// How many of the lanes' draws differ from those of TowerRandom.
int count_wrong_draws(const StreamKey& key, int64_t first_tower, int draws) {
  LaneRandom lanes;
  lanes.seed(key, first_tower, thickness_stream);
  std::vector<TowerRandom> singles;
  singles.reserve(lane_count());
  for (int lane = 0; lane < lane_count(); ++lane)
    singles.emplace_back(key, first_tower + lane, thickness_stream);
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

// A game at a check, in lane 0.
struct InLanes {
  explicit InLanes(const Game& game)
      : top(static_cast<int>(game.rows.size()) - 1), rows(top + 2), uneven(top) {
    for (PerLane<float>& table : rows[0].mass) table[0] = 1;
    for (int row = 0; row <= top; ++row) {
      for (const int slot : {0, 1, 2}) rows[row + 1].mass[slot][0] = game.rows[row].mass[slot];
      for (const int axis : {0, 1}) {
        rows[row + 1].offset[axis][0] = game.rows[row].offset[axis];
        largest_offset = std::max(largest_offset, std::abs(game.rows[row].offset[axis]));
      }
    }
    for (int row = 0; row < top; ++row) uneven[row].slope[0] = resting_on(game.rows[row]).slope;
    for (const int axis : {0, 1}) tilt[axis][0] = game.tilt[axis];
  }

  LanePair tilt{};
  int top;
  float largest_offset = 0;
  std::vector<LaneRow> rows;  // from the table's stand-in up
  std::vector<UnevenRow> uneven;
};

// Empty if the survey does not settle it.
std::optional<int> surveyed_fall_row(const Model& model, const Game& game) {
  const InLanes tower(game);
  const Surveyed<float> surveyed{&tower.rows[1], tower.uneven.data(), tower.top, 0,
                                 tower.largest_offset >= block_width};
  const Verdicts verdicts = find_falling_rows(model, surveyed, tower.tilt);
  if (verdicts.lanes_in_doubt % 2 == 1) return std::nullopt;
  return verdicts.fall_row[0];
}

// Whether the screen doubts the check that `game` is at.
bool screen_doubts(const Game& game) {
  auto [tilt, top, largest_offset, rows, uneven] = InLanes(game);
  const int check = game.block_in_hand ? 0 : 1;
  std::array<LanePair, 2> tilts{};
  tilts[check] = tilt;
  LaneMasses laid{};
  if (!game.block_in_hand) std::swap(laid, rows.back().mass);
  std::vector<LaneRow> leaning(top + 1);
  const Floats largest_lean = lean_offsets(&rows[1], uneven.data(), top, leaning.data());

  return lanes_in_doubt(&rows[1], top, laid, tilts, hn::Set(floats, largest_offset), largest_lean,
                        leaning.data())[check] %
             2 ==
         1;
}

}  // namespace parlour::jenga::physical::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace parlour::jenga::physical {
HWY_EXPORT(count_wrong_draws);
HWY_EXPORT(screen_doubts);
HWY_EXPORT(surveyed_fall_row);

namespace {

Model usual_model() { return {StreamKey::of("kernel"), 18, 3, 1431655765, 0.07F, 1, 1, 0.0087F}; }

void expect_the_literal_endings(const Model& model, int64_t first_tower, int64_t towers) {
  std::vector<Ending> literal(towers);
  Looseness looseness{};
  for (int64_t i = 0; i < towers; ++i) {
    literal[i] = play_game(model, first_tower + i).ending;
    const Looseness own = count_looseness(starting_tower(model, first_tower + i), model.clearance);
    std::ranges::transform(looseness, own, looseness.begin(), std::plus());
  }
  testing::on_each_simd_target([&] {
    std::vector<Ending> endings(towers, {-7, -7});
    EXPECT_EQ(play_towers(model, first_tower, endings), looseness);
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

constexpr std::array all_players{Player::random, Player::feeling, Player::careful};

TEST(PhysicalKernel, MatchesTheRulesForEachPairOfPlayers) {
  Model model = usual_model();
  model.thickness_sd = 0.17F;
  for (const Player first : all_players) {
    for (const Player second : all_players) {
      model.players = {first, second};
      expect_the_literal_endings(model, (1LL << 32) - 100, 203);
    }
  }
}

// Noise of 0 makes margins tie, and fall on half micrometres.
TEST(PhysicalKernel, MatchesTheRulesOnRandomUnevenModels) {
  TowerRandom random(StreamKey::of("uneven models"), 0);
  const auto one_of = [&](std::initializer_list<float> values) {
    return values.begin()[random.below(std::ssize(values))];
  };
  for (int trial = 0; trial < 500; ++trial) {
    SCOPED_TRACE(trial);
    const Model model{
        .key = {random.word(), 0},
        .layers = 1 + random.below(trial % 2 == 0 ? 5 : 16),
        .full_row_weight = 1 + random.below(7) / 3.0,
        .side_threshold = static_cast<uint32_t>(random.below(5)) << 29,
        .mass_sd = one_of({0, 1e-4F, 0.07F, 0.07F, 2, 1e6F, 9e18F}),
        .placement_sd = one_of({0, 0, 1e-3F, 1, 1, 4, 12, 30, 2e5F, 9e18F}),
        .drag_sd = one_of({0, 0, 1e-3F, 1, 1, 4, 12, 30, 2e5F, 9e18F}),
        .tremor_sd = one_of({0, 0.01F, 0.01F, 0.05F}),
        .thickness_sd = one_of({0, 1e-18F, 0.01F, 0.17F, 0.17F, 0.6F, most_thickness_sd}),
        .clearance = one_of({1e-19F, 0.05F, 0.05F, 0.3F, 9e18F}),
        .players = {all_players.at(random.below(3)), all_players.at(random.below(3))}};
    expect_the_literal_endings(model, random.word() * int64_t{200'000}, random.below(80));
  }
}

// With no clearance to speak of, the count of loose blocks and the rows' numbers are at their
// largest.
TEST(PhysicalKernel, MatchesTheRulesOnTallUnevenTowers) {
  Model model{StreamKey::of("tall"), most_layers, 3, 1U << 31, 0.07F, 0.1F, 0.1F, 0, 1e-5F, 1e-19F};
  model.players = {Player::feeling, Player::random};
  EXPECT_GT(play_game(model, 0).rows.size(), 2048);
  expect_the_literal_endings(model, 0, 1);
  model.layers = 70;
  model.players = {Player::careful, Player::feeling};
  expect_the_literal_endings(model, 0, 3);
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
  for (int tower = 0; tower < 48; ++tower) {
    Model model = usual_model();
    if (tower % 2 == 0) model.tremor_sd = 0;  // leaves only the slack for rounding
    if (tower % 4 >= 2) model.thickness_sd = 0.17F;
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

TEST(PhysicalSurvey, NeverNamesTheWrongRowAndSettlesNearlyAllChecks) {
  TowerRandom random(StreamKey::of("joints"), 1);
  Model model = usual_model();
  model.placement_sd = model.drag_sd = 4;
  model.thickness_sd = 0.17F;
  std::vector<Game> played;
  std::vector<Game> narrow;
  for (int tower = 0; tower < 100; ++tower) {
    play_game(model, tower, [&](const Game& game) {
      played.push_back(game);
      if (game.ending.fell()) return;
      const int row = 1 + random.below(std::ssize(game.rows) - 1);
      const int axis = random.below(2);
      narrow.push_back(barely_fallen(game, row, axis, random.below(2) == 0 ? -1 : 1));
    });
  }
  testing::on_each_simd_target([&] {
    const auto verdict = [&](const Game& game) {
      return HWY_DYNAMIC_DISPATCH(surveyed_fall_row)(model, game);
    };
    const auto is_wrong = [&](const Game& game) {
      return verdict(game) && verdict(game) != falling_row(game.rows, game.tilt);
    };
    const auto is_open = [&](const Game& game) { return !verdict(game); };
    EXPECT_EQ(std::ranges::count_if(played, is_wrong), 0);
    EXPECT_EQ(std::ranges::count_if(narrow, is_wrong), 0);
    EXPECT_LT(std::ranges::count_if(played, is_open), std::ssize(played) / 100);
  });
}

}  // namespace
}  // namespace parlour::jenga::physical
#endif
