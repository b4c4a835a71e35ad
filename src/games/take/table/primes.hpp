#pragma once

#include "games/take/table/values.hpp"

namespace parlour::take {

// Fills a WinsValues or a GrundyValues where the moves are the primes. `long_list` decides only
// its speed.
template <class Values>
void fill_for_primes(const TableShape& shape, Values& values, const Poll& poll,
                     size_t long_list = 1024);

Bits bits_of_primes(const TableShape& shape);

}  // namespace parlour::take
