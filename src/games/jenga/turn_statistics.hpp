// The datasets about game length that both sampled studies store.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "study/output.hpp"
#include "study/study.hpp"

namespace parlour::jenga {

// turns_histogram, mean_turns with its standard error, and first_player_win_chance with its
// interval. `axes` names the study's axes.
std::vector<Dataset> turn_datasets(const std::vector<std::string>& axes);

// The optional dataset `turns`, along the dimension `tower`.
Dataset tower_turns_dataset(std::vector<std::string> axes);

// A sampled chance, followed by the two ends of its interval.
std::vector<Dataset> chance_datasets(const std::string& name, const std::string& help,
                                     const std::vector<std::string>& axes);

// Puts the turn_datasets of consecutive points. `histograms` has `turn_count` counts for each: how
// many towers ended after 0, 1, 2, ... completed turns. The first player wins the odd ones.
void put_turn_statistics(Output& output, int64_t first_point, int64_t turn_count,
                         std::span<const int64_t> histograms);

// Puts the chance_datasets of consecutive points, each with `trials` trials.
void put_chances(Output& output, const std::string& name, int64_t first_point,
                 std::span<const int64_t> successes, int64_t trials);

}  // namespace parlour::jenga
