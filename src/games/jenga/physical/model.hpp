// One point of jenga.physical, in the form in which both the literal game and the kernel use it.
#pragma once

#include "core/philox.hpp"
#include "games/jenga/physical/statics.hpp"

namespace parlour {
struct Sweep;
}

namespace parlour::jenga::physical {

inline constexpr int most_layers = 1000;
inline constexpr float least_mass = 0.1F;

struct Model {
  StreamKey key;
  int layers = 0;
  double full_row_weight = 0;
  uint32_t side_threshold = 0;  // side_chance * 2^31
  float mass_sd = 0;
  float placement_sd = 0;  // mm
  float drag_sd = 0;       // mm
  float tremor_sd = 0;     // radians

  static Model at(const Sweep& sweep, int64_t point);

  // Whether a random word picks one of the full rows, and not one of those with a side gone.
  bool picks_full_row(uint32_t word, int32_t full_rows, int32_t side_gone_rows) const {
    const double uniform = static_cast<int32_t>(word >> 1) * 0x1p-31;
    const double weight = full_row_weight * full_rows;
    return uniform * (weight + side_gone_rows) < weight;
  }
};

struct Ending {
  int turns = 0;  // completed
  int fall_row = no_fall;

  bool fell() const { return fall_row != no_fall; }
  bool operator==(const Ending&) const = default;
};

}  // namespace parlour::jenga::physical
