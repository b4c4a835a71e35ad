// The datasets about game length that both sampled studies store.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/statistics.hpp"
#include "study/sampling.hpp"

namespace parlour::jenga {

// turns_histogram, mean_turns with its standard error, and first_player_win_chance with its
// interval. `axes` names the study's axes.
std::vector<Dataset> turn_datasets(const std::vector<std::string>& axes);

// The optional dataset `turns`, along the dimension `tower`.
Dataset tower_turns_dataset(std::vector<std::string> axes);

// Of mean_turns or first_player_win_chance, from how many towers ended after 0, 1, 2, ... turns.
Moments turn_moments(std::string_view dataset, std::span<const int64_t> histogram);

}  // namespace parlour::jenga
