#pragma once

#include "games/take/table/values.hpp"

namespace parlour::take {

// Finds the Grundy values of an exponential or a polynomial set.
void fill_by_tiles(const TableShape& shape, GrundyValues& values, const Poll& poll);

}  // namespace parlour::take
