// Jenga as a game of skill. Each function solves every tower with up to `most_rows` starting rows,
// and returns a value for each of 0..most_rows. It often calls `poll` with the share that is done.
#pragma once

#include <vector>

#include "core/integers.hpp"
#include "core/poll.hpp"

namespace parlour::jenga {

// Each player's chance, at each turn, of taking any legal block instead of the best.
struct RandomMoveRates {
  double first = 0;
  double second = 0;
};

std::vector<int8_t> grundy_values(int64_t most_rows, const Poll& poll);

std::vector<double> first_player_win_chances(int64_t most_rows, RandomMoveRates rates,
                                             const Poll& poll);

}  // namespace parlour::jenga
