#include "games/jenga/physical/model.hpp"

#include <numbers>

namespace parlour::jenga::physical {

Model Model::at(const Sweep& sweep, int64_t point) {
  const auto real = [&](AxisKey<Fraction> axis) { return sweep.at(axis, point).to_double(); };
  const Policy policy = sweep.at(keys::policy, point);
  const Fraction side = sweep.at(keys::side_chance, point);
  return {
      .key = sweep.stream_key(point),
      .layers = static_cast<int>(sweep.at(keys::layers, point)),
      .full_row_weight = jenga::full_row_weight(policy, side.to_double()),
      .side_threshold = static_cast<uint32_t>((int128_t{side.numerator} << 31) / side.denominator),
      .mass_sd = static_cast<float>(real(keys::mass_sd)),
      .placement_sd = static_cast<float>(real(keys::placement_sd_mm)),
      .drag_sd = static_cast<float>(real(keys::drag_sd_mm)),
      .tremor_sd = static_cast<float>(real(keys::tremor_sd_deg) * (std::numbers::pi / 180)),
      .thickness_sd = static_cast<float>(real(keys::thickness_sd_mm)),
      .clearance = static_cast<float>(real(keys::clearance_mm)),
      .players = {sweep.at(keys::first_player, point), sweep.at(keys::second_player, point)}};
}

}  // namespace parlour::jenga::physical
