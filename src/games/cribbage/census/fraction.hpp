// The census of one total under a multiplier that is not whole, by a look at each of its states.
#pragma once

#include "games/cribbage/census/census.hpp"

namespace parlour::cribbage {

// The memory that fraction_census needs: 4 bytes for each state of its table, or 8 for the largest
// tables. With no sums and no start that ends, it needs no table.
double fraction_census_bytes(const Stakes& stakes, int64_t total, bool with_sums);
double fraction_census_nanoseconds(const Stakes& stakes, int64_t total, bool with_sums);

Census fraction_census(const Stakes& stakes, int64_t total, bool with_sums, const Poll& poll);

// The same as for a large total, with table entries of a given type, which must be wide enough.
template <class Entry>
Census fraction_census_in(const Stakes& stakes, int64_t total, bool with_sums, const Poll& poll);

}  // namespace parlour::cribbage
