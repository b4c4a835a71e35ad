// The values of piles 0, 1, 2, ... for one set of moves of any size. A stream remembers only as
// many piles as the largest move spans, in a ring. `moves` must outlive it, and `expected_piles`
// only scales the share that it polls with.
#pragma once

#include <array>
#include <bit>
#include <span>
#include <vector>

#include "core/poll.hpp"
#include "core/state.hpp"
#include "core/zeros.hpp"
#include "games/take/grundy_bands.hpp"
#include "games/take/rules.hpp"

namespace parlour::take {

// A byte, 0 or 1, for each bit.
inline std::array<uint8_t, 64> bytes_of_bits(uint64_t bits) {
  static_assert(std::endian::native == std::endian::little);
  constexpr uint64_t ones = 0x0101010101010101;
  std::array<uint64_t, 8> eights;
  for (int i = 0; i < 8; ++i) {
    const uint64_t own_bits = (bits >> 8 * i & 0xFF) * ones & 0x8040201008040201;
    eights[i] = (own_bits + 0x7F * ones) >> 7 & ones;
  }
  return std::bit_cast<std::array<uint8_t, 64>>(eights);
}

// 1 where the player to move wins. It sieves forward: each losing pile marks the piles one move
// above it, and a pile that nothing has marked loses. A pile has a bit.
class WinsStream {
 public:
  using Number = uint8_t;

  WinsStream(std::span<const int64_t> moves, Sequence sequence, int64_t expected_piles,
             const Poll& poll);
  void next(std::span<Number> values);
  // In place of next(), gives those of the next 64 piles that win. It is told of any that are known
  // to, by moves that it does not have.
  uint64_t sieve_word(uint64_t known_winners = 0);
  void visit(State& state);

 private:
  struct MoveWord {
    int64_t index;
    uint64_t bits;  // bit k: the move 64 * index + k
  };

  std::span<const int64_t> moves_;
  Pacer pacer_;
  int64_t next_pile_ = 0;
  std::vector<MoveWord> move_words_;  // those that hold a move
  uint64_t near_moves_ = 1;           // the word of index 0, with a move of 0 added
  int64_t word_mask_;
  Zeros<uint64_t> marked_;  // a ring
  int64_t next_word_ = 0;
  uint64_t winners_ = 0;       // of the word before that
  int64_t stuck_winners_ = 0;  // under misere play, the piles below the least move
};

// By bands of values, or pile by pile once those are too many.
class GrundyStream {
 public:
  using Number = uint16_t;

  GrundyStream(const Moves& moves, Sequence sequence, int64_t expected_piles, const Poll& poll);
  void next(std::span<Number> values);
  void visit(State& state);

 private:
  void compute_block();
  void fill_pile_by_pile(int64_t first, Number* block);

  std::span<const int64_t> moves_;
  Pacer pacer_;
  int64_t next_pile_ = 0;
  size_t near_moves_;   // those shorter than a block
  size_t legal_moves_;  // at the block's last pile
  int64_t computed_ = 0;
  int64_t ring_mask_;
  Zeros<Number> recent_;  // a ValueRing
  GrundyBands bands_;
  std::vector<int64_t> reached_from_;  // for each value, the last pile with a move to it
};

}  // namespace parlour::take
