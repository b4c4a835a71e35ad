// How each kind of player chooses, by the literal rules. All players draw the same random words,
// used or not, so that a tower meets the same noise whoever plays it.
#pragma once

#include <span>
#include <vector>

#include "games/jenga/physical/model.hpp"
#include "games/jenga/physical/tower_random.hpp"

namespace parlour::jenga::physical {

// A careful player tells margins apart to a micrometre.
inline constexpr double steps_in_a_mm = 1000;

// The blocks that may be taken from these rows, by row and then by slot.
std::vector<Move> legal_moves(std::span<const Row> playable);

Move pick_block(const Model& model, Player player, std::span<const Row> rows,
                std::span<const Move> legal, TowerRandom& random);

// The slot of the top row for a block of that mass.
int pick_slot(Player player, std::span<const Row> rows, float mass, TowerRandom& random);

// Those two for a careful player, who uses no random words.
Move careful_block(const Model& model, std::span<const Row> rows, std::span<const Move> legal);
int careful_slot(std::span<const Row> rows, float mass);

}  // namespace parlour::jenga::physical
