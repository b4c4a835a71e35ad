#pragma once

#include <vector>

#include "core/poll.hpp"
#include "games/jenga/exact/point.hpp"

namespace parlour::jenga {

inline constexpr int64_t most_rows_for_exact_density = 300;

// The density of each of 3R rows after each of 0..6R turns, turn by turn. It takes O(R^4) time, and
// often calls `poll` with the share that is done.
std::vector<double> find_row_densities(const ExactPoint& point, const Poll& poll);

double row_densities_bytes(int64_t starting_rows);

}  // namespace parlour::jenga
