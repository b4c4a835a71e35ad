#pragma once

#include "games/take/pile_stream.hpp"

namespace parlour::take {

// The values of piles 0..values.size()-1 where the moves are the primes. `primes` lists all those
// below values.size(). Defined for the numbers of both streams.
template <class Number>
void fill_prime_piles(const Moves& primes, Sequence sequence, std::span<Number> values,
                      const Poll& poll);

// The least winning move of each pile, or 0, given who wins them.
Zeros<int32_t> least_winning_primes(const Moves& primes, std::span<const uint8_t> wins,
                                    const Poll& poll);

}  // namespace parlour::take
