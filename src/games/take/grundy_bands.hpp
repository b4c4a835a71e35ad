// The Grundy values of one set, for a block of piles at a time and a band of values at a time.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/integers.hpp"

namespace parlour::take {

inline constexpr int64_t block_piles = 16;

// The complement of the value of pile n lies at n & mask, so that the zeros of piles below 0 are in
// no band. A copy of the first block follows the end.
struct ValueRing {
  uint16_t* complements;
  int64_t mask;
};

struct GrundyBands {
  // A band's values have a bit each in a word, and its top bit stands for all others.
  static constexpr int values_in_band = 31;
  // Each band takes a pass over the moves, so beyond these it is quicker to go pile by pile.
  static constexpr int most_bands = 10;
  // So many near moves are kept in registers.
  static constexpr size_t usual_near_moves = 4;

  // Takes the moves shorter than a block.
  explicit GrundyBands(std::span<const int64_t> short_moves);

  bool can_go_on() const { return bands <= most_bands; }
  // Fills the block that begins at `first`, given the other moves that its last pile allows.
  void fill(ValueRing ring, int64_t first, std::span<const int64_t> far_moves);

  std::vector<int64_t> near_moves;  // filled up with moves of 0, which reach nothing
  bool has_near_moves;
  bool has_move_1;  // which is not among them, since the last pile is still in a register
  // For each band, the bits of the block before and of this one. A block adds fewer values than a
  // band has, so it needs at most one band more. Unaligned, they cost up to a quarter more time.
  alignas(64) std::array<std::array<uint32_t, 2 * block_piles>, most_bands + 1> bits{};
  int bands = 1;  // that have been needed so far
};

}  // namespace parlour::take
