#pragma once

#include <span>

#include "core/poll.hpp"
#include "games/jenga/physical/model.hpp"
#include "games/jenga/physical/resting.hpp"

namespace parlour::jenga::physical {

// Sets endings[i] to what play_game gives for the tower numbered first_tower + i, and gives the sum
// of what count_looseness gives for their starting rows. Tall towers take long, so at each of
// their turns it calls `poll` with roughly the share of its work that is done.
Looseness play_towers(const Model& model, int64_t first_tower, std::span<Ending> endings,
                      const Poll& poll = never_stop);

// The most memory that play_towers takes, on any SIMD target.
constexpr int64_t kernel_bytes(int64_t layers) { return 30'000 * (layers + 1); }

}  // namespace parlour::jenga::physical
