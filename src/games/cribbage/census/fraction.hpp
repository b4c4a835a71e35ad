// The census of one total under a multiplier that is not whole.
#pragma once

#include "games/cribbage/census/census.hpp"

namespace parlour::cribbage {

inline constexpr int64_t largest_fraction_total = 100'000'000'000;

// The memory that fraction_census needs: at most 2 bytes for each unit of a total below 2^31, and 4
// for a larger total. With the sums, that step comes at 2^29.
double fraction_census_bytes(const Stakes& stakes, int64_t total, bool with_sums);

Census fraction_census(const Stakes& stakes, int64_t total, bool with_sums, const Poll& poll);

// The same, with table entries of a given type, whose top two bits must not be needed for half the
// total. With the sums, its top three must not be needed for the total.
template <class Entry>
Census fraction_census_in(const Stakes& stakes, int64_t total, bool with_sums, const Poll& poll);

}  // namespace parlour::cribbage
