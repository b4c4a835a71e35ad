// Values as a row of bytes, one for each pile, which are computed and searched a vector at a time.
#pragma once

#include <optional>
#include <span>

#include "core/poll.hpp"
#include "games/take/rules.hpp"

namespace parlour::take {

// A byte has a bit for each Grundy value 0..7. With eight moves, a byte of 0 can only mean 8.
inline constexpr int64_t most_grundy_moves_in_rows = 8;

inline bool always_fits_rows(const Moves& moves, Sequence sequence) {
  return sequence != Sequence::grundy || std::ssize(moves) <= most_grundy_moves_in_rows;
}

// extend_row may overwrite this many bytes beyond those that it computes.
inline constexpr int64_t row_slack = 64;

// Computes `count` piles from `next` on, given the largest move's worth of piles before it. The
// Grundy value v is the byte 2^v, or 0 above 7. For who wins, a losing pile is 1 and a winning one
// 0. Piles below 0 are 0, and so are those below the least move under misere play.
void extend_row(const Moves& moves, Sequence sequence, uint8_t* next, int64_t count);

// Where `wanted` first lies in `bytes`, in linear time. It polls only if they are many megabytes.
std::optional<int64_t> find_in_row(std::span<const uint8_t> wanted, std::span<const uint8_t> bytes,
                                   const Poll& poll);

// The least position from which, up to `end`, each byte equals the one `distance` later.
int64_t start_of_repeats(const uint8_t* row, int64_t end, int64_t distance);

}  // namespace parlour::take
