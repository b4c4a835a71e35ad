#pragma once

#include "games/cribbage/parameters.hpp"
#include "games/cribbage/pouring/backward.hpp"

namespace parlour::cribbage {

namespace keys {
inline constexpr AxisKey<int64_t> players{"players"};
inline constexpr SettingKey<int64_t> min_games{"min_games"};
}  // namespace keys

inline Parameter pouring_multiplier_parameter() {
  return declare(keys::whole_multiplier,
                 {.help = "the whole number that the winner's holding is multiplied by",
                  .default_value = "2",
                  .least = {2}});
}

inline PouringTotal pouring_total_at(const Sweep& sweep, int64_t point) {
  return {sweep.at(keys::whole_multiplier, point), sweep.at(keys::players, point),
          sweep.at(keys::total, point)};
}

}  // namespace parlour::cribbage
