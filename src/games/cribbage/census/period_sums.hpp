// The census with its sums, for a total at which no start ends.
#pragma once

#include "games/cribbage/census/census.hpp"

namespace parlour::cribbage {

// For fewer than least_states_to_share.
Census sum_few_periods(const Stakes& stakes, int64_t total, const Poll& poll);

// For any number of states. An Entry must hold twice that.
template <class Entry>
Census sum_many_periods(const Stakes& stakes, int64_t total, const Poll& poll);

}  // namespace parlour::cribbage
