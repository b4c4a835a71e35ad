#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "result/reader.hpp"
#include "study/sweep.hpp"

namespace parlour::cli {

// Tidy CSV of datasets that have the same dimensions: a column for each dimension, then one for
// each dataset. `write` takes it piece by piece, and returns false to end early. Memory does not
// grow with the number of rows.
void write_csv(const StoredGroup& group, const Sweep& sweep,
               const std::vector<const Dataset*>& datasets,
               const std::function<bool(std::string_view)>& write);

}  // namespace parlour::cli
