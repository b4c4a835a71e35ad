#pragma once

#include <span>

#include "core/integers.hpp"

namespace parlour::jenga {

// Bit i is set if counts[i] is not 0. It looks at no more than the first 64.
uint64_t filled_cells(std::span<const int64_t> counts);

}  // namespace parlour::jenga
