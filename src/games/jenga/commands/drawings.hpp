// Each of these plays one tower of a sweep again by the literal rules, and prints it.
#pragma once

#include "study/sweep.hpp"

namespace parlour::jenga {

// For jenga.random: its moves, beside a drawing of how it ended.
void print_random_replay(const Sweep& sweep, int64_t point, int64_t tower, bool json);

// For jenga.physical: its moves, its last position and, if it fell, where and why.
void print_physical_replay(const Sweep& sweep, int64_t point, int64_t tower, bool json);

}  // namespace parlour::jenga
