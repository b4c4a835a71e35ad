// One point of jenga.physical, in the form in which both the literal game and the kernel use it.
#pragma once

#include "core/philox.hpp"
#include "games/jenga/parameters.hpp"
#include "games/jenga/physical/statics.hpp"

namespace parlour::jenga::physical {

inline constexpr int most_layers = 1000;
inline constexpr float least_mass = 0.1F;
inline constexpr int most_thickness_sd = 2;  // mm; the thinnest block is then still 1.6 mm thick

// A tower's two streams of random numbers.
inline constexpr uint32_t play_stream = 0;
inline constexpr uint32_t thickness_stream = 1;

struct Model {
  StreamKey key;
  int layers = 0;
  double full_row_weight = 0;
  uint32_t side_threshold = 0;  // side_chance * 2^31
  float mass_sd = 0;
  float placement_sd = 0;   // mm
  float drag_sd = 0;        // mm
  float tremor_sd = 0;      // radians
  float thickness_sd = 0;   // mm
  float clearance = 0.05F;  // mm
  std::array<Player, 2> players{Player::random, Player::random};

  static Model at(const Sweep& sweep, int64_t point);

  Player player_at(int turn) const { return players[turn % 2]; }
  bool has_careful_player() const {
    return players[0] == Player::careful || players[1] == Player::careful;
  }

  // Whether a random word picks one of the full rows, and not one of those with a side gone.
  bool picks_full_row(uint32_t word, int32_t full_rows, int32_t side_gone_rows) const {
    const double uniform = static_cast<int32_t>(word >> 1) * 0x1p-31;
    const double weight = full_row_weight * full_rows;
    return uniform * (weight + side_gone_rows) < weight;
  }
};

struct Move {
  int row = 0;
  int slot = 0;

  bool operator==(const Move&) const = default;
};

struct Ending {
  int turns = 0;  // completed
  int fall_row = no_fall;

  bool fell() const { return fall_row != no_fall; }
  bool operator==(const Ending&) const = default;
};

}  // namespace parlour::jenga::physical
