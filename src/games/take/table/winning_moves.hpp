#pragma once

#include <array>
#include <optional>

#include "games/take/table/table.hpp"

namespace parlour::take {

// The least winning moves in a full table. Any thread may ask.
class WinningMoves {
 public:
  explicit WinningMoves(const WinsTable& wins);

  // 0 where there is none.
  template <class Move>
  void find(std::span<const int64_t> positions, std::span<Move> moves, Pacer& pacer) const {
    for (size_t begin = 0, end = 0; begin < positions.size(); begin = end) {
      const int64_t word = positions[begin] / 64;
      uint64_t wanted = 0;
      for (; end < positions.size() && positions[end] >> 6 == word; ++end)
        wanted |= uint64_t{1} << (positions[end] & 63);
      const Word least = find_in_word(word, wanted, pacer);
      for (size_t i = begin; i < end; ++i) moves[i] = static_cast<Move>(least[positions[i] & 63]);
    }
  }

 private:
  using Word = std::array<int64_t, 64>;

  Word find_in_word(int64_t word, uint64_t wanted, Pacer& pacer) const;
  void try_losers(int64_t first, uint64_t open, Word& least, Pacer& pacer) const;

  const WinsTable& wins_;
  // These are only for the primes.
  std::optional<Bits> primes_;
  std::array<std::vector<int64_t>, 6> losers_by_remainder_;
};

}  // namespace parlour::take
