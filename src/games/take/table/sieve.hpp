#pragma once

#include "games/take/table/values.hpp"

namespace parlour::take {

// Finds who wins, for any set but the primes.
void sieve_losers(const TableShape& shape, WinsValues& values, const Poll& poll);

}  // namespace parlour::take
