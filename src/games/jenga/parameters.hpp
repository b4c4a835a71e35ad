// The parameters that the Jenga studies share.
#pragma once

#include <array>

#include "study/sweep.hpp"

namespace parlour::jenga {

enum class Rules { official, open };
enum class Policy { block, row, remaining };
enum class Player { random, feeling, careful };

constexpr auto words_of(Rules) {
  return std::to_array<Word<Rules>>({{"official", Rules::official}, {"open", Rules::open}});
}

constexpr auto words_of(Policy) {
  return std::to_array<Word<Policy>>(
      {{"block", Policy::block}, {"row", Policy::row}, {"remaining", Policy::remaining}});
}

constexpr auto words_of(Player) {
  return std::to_array<Word<Player>>(
      {{"random", Player::random}, {"feeling", Player::feeling}, {"careful", Player::careful}});
}

namespace keys {
inline constexpr AxisKey<int64_t> layers{"layers"};
inline constexpr AxisKey<Rules> rules{"rules"};
inline constexpr AxisKey<Policy> policy{"policy"};
inline constexpr AxisKey<Fraction> side_chance{"side_chance"};
inline constexpr AxisKey<Fraction> random_move_first{"random_move_first"};
inline constexpr AxisKey<Fraction> random_move_second{"random_move_second"};
inline constexpr AxisKey<Fraction> mass_sd{"mass_sd"};
inline constexpr AxisKey<Fraction> placement_sd_mm{"placement_sd_mm"};
inline constexpr AxisKey<Fraction> drag_sd_mm{"drag_sd_mm"};
inline constexpr AxisKey<Fraction> tremor_sd_deg{"tremor_sd_deg"};
inline constexpr AxisKey<Fraction> thickness_sd_mm{"thickness_sd_mm"};
inline constexpr AxisKey<Fraction> clearance_mm{"clearance_mm"};
inline constexpr AxisKey<Player> first_player{"first_player"};
inline constexpr AxisKey<Player> second_player{"second_player"};
inline constexpr SettingKey<int64_t> towers{"towers"};
}  // namespace keys

Parameter layers_parameter(int64_t most_layers);
Parameter rules_parameter();
Parameter policy_parameter();
Parameter side_chance_parameter();
Parameter towers_parameter();

// R, the rows that are playable at the start.
constexpr int64_t starting_rows(int64_t layers, Rules rules) {
  return rules == Rules::official ? layers - 1 : layers;
}

// For a sweep with the axes `layers` and `rules`: R at one point, and the sweep's largest.
int64_t starting_rows_at(const Sweep& sweep, int64_t point);
int64_t most_starting_rows(const Sweep& sweep);

// The lengths of the dimensions `turn` and `row`.
constexpr int64_t turn_count(int64_t layers, Rules rules) {
  return 6 * starting_rows(layers, rules) + 1;
}
constexpr int64_t row_count(int64_t layers, Rules rules) {
  return layers + 2 * starting_rows(layers, rules);
}

// The weight of a full row in the choice of a row, where one with a side gone has weight 1.
constexpr double full_row_weight(Policy policy, double side_chance) {
  if (policy == Policy::block) return 3;
  return policy == Policy::row ? 1 : 1 + side_chance;
}

}  // namespace parlour::jenga
