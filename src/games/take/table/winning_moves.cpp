// A shift of the losers' bits shows which of 64 piles win by one move, so the moves are tried in
// turn until every winner has its own. With the primes, the nearest loser can be nearly the whole
// pile away. So there the losers are tried in turn instead, by their remainder on division by 6,
// since every prime above 3 is next to a multiple of that.
#include "games/take/table/winning_moves.hpp"

#include <bit>

#include "games/take/table/primes.hpp"

namespace parlour::take {

WinningMoves::WinningMoves(const WinsTable& wins) : wins_(wins) {
  if (wins.shape.kind != SetKind::primes) return;
  primes_ = bits_of_primes(wins.shape);
  for (int64_t first = 0; first < wins.shape.size; first += 64) {
    for (uint64_t left = wins.values.losers.word_from(first); left != 0; left &= left - 1) {
      const int64_t loser = first + std::countr_zero(left);
      losers_by_remainder_[loser % 6].push_back(loser);
    }
  }
}

WinningMoves::Word WinningMoves::find_in_word(int64_t word, uint64_t wanted, Pacer& pacer) const {
  const Bits& losers = wins_.values.losers;
  const int64_t first = 64 * word;
  Word least{};
  uint64_t open = wanted & ~losers.words()[word];
  int64_t steps = 64;
  for (const int64_t move : wins_.shape.moves) {
    if (open == 0 || move >= first + 64 || (primes_ && move > 3)) break;
    uint64_t found = open & losers.word_from(first - move);
    for (open ^= found; found != 0; found &= found - 1) least[std::countr_zero(found)] = move;
    ++steps;
  }
  pacer.step(steps);
  if (primes_) try_losers(first, open, least, pacer);
  return least;
}

void WinningMoves::try_losers(int64_t first, uint64_t open, Word& least, Pacer& pacer) const {
  constexpr uint64_t every_sixth = 0x1041041041041041;
  for (int64_t remainder = 0; remainder < 6; ++remainder) {
    const std::vector<int64_t>& losers = losers_by_remainder_[remainder];
    const int64_t place = remainder + 6 - first % 6;
    uint64_t left = open & (every_sixth << (place + 1) % 6 | every_sixth << (place + 5) % 6);
    if (left == 0) continue;
    auto loser = std::make_reverse_iterator(std::ranges::lower_bound(losers, first + 64));
    for (; left != 0 && loser != losers.rend(); ++loser) {
      uint64_t found = left & primes_->word_from(first - *loser);
      for (left ^= found; found != 0; found &= found - 1) {
        const int pile = std::countr_zero(found);
        const int64_t move = first + pile - *loser;
        if (least[pile] == 0 || move < least[pile]) least[pile] = move;
      }
      pacer.step();
    }
  }
}

}  // namespace parlour::take
