// The census of one total under doubling, from its factors.
#pragma once

#include "games/cribbage/census/census.hpp"
#include "games/cribbage/period_table.hpp"

namespace parlour::cribbage {

Census doubling_census(int64_t total, bool with_sums, const PeriodTable& periods);

}  // namespace parlour::cribbage
