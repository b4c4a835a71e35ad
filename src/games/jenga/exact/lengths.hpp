#pragma once

#include <span>

#include "games/jenga/exact/point.hpp"

namespace parlour::jenga {

// Sets chances[t] to the chance that the game has t turns. `chances` is at least 6R + 1 zeros.
void find_length_chances(const ExactPoint& point, std::span<double> chances);

}  // namespace parlour::jenga
