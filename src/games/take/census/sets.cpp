// A set is made of the moves that can be chosen freely, and those that follow from them: the
// largest move, and in a symmetric set the mirror images. The free moves are the smallest, so they
// alone decide the order. Of two sets, the one that has the least move in which they differ comes
// first. So where any count is taken, a set's number has a 1 for each free move that it lacks, and
// the move 1 is the top bit.

#include "games/take/census/sets.hpp"

#include <algorithm>
#include <bit>

namespace parlour::take {
namespace {

// Where any count is taken, the moves from 1 to this are free.
int64_t free_moves(const CensusSets& sets) {
  const int64_t largest = sets.sizes.largest_move;
  return sets.family == SetFamily::all ? largest - 1 : largest / 2;
}

// With a move_count, the choices of the free moves. Those of a symmetric set stand for pairs.
Combinations choices(const CensusSets& sets) {
  const int64_t moves_for_a_choice = sets.family == SetFamily::all ? 1 : 2;
  return {(sets.sizes.move_count - 1) / moves_for_a_choice,
          (sets.sizes.largest_move - 1) / moves_for_a_choice};
}

// Half the largest move is its own mirror image, and only it can make the count even.
bool needs_half(const CensusSets& sets) {
  const int64_t count = sets.sizes.move_count;
  return sets.family == SetFamily::symmetric && count > 0 && count % 2 == 0;
}

}  // namespace

std::optional<int64_t> CensusSets::count() const {
  if (sizes.move_count == 0) {
    return free_moves(*this) < 63 ? std::optional(int64_t{1} << free_moves(*this)) : std::nullopt;
  }
  if (needs_half(*this) && sizes.largest_move % 2 != 0) return 0;
  return choices(*this).count();
}

Moves CensusSets::at(int64_t number) const { return CensusSetReader(*this, number).next(); }

bool CensusSets::holds(const Moves& moves) const {
  if (moves.empty() || moves.back() != sizes.largest_move) return false;
  if (sizes.move_count != 0 && std::ssize(moves) != sizes.move_count) return false;
  return family == SetFamily::all || std::all_of(moves.begin(), moves.end() - 1, [&](int64_t move) {
           return std::ranges::binary_search(moves, sizes.largest_move - move);
         });
}

int64_t number_among_all(MoveBits moves) {
  uint64_t reversed = __builtin_bswap64(~moves);
  reversed = (reversed & 0x0F0F0F0F0F0F0F0F) << 4 | (reversed >> 4 & 0x0F0F0F0F0F0F0F0F);
  reversed = (reversed & 0x3333333333333333) << 2 | (reversed >> 2 & 0x3333333333333333);
  reversed = (reversed & 0x5555555555555555) << 1 | (reversed >> 1 & 0x5555555555555555);
  return static_cast<int64_t>(reversed >> std::countl_zero(moves) >> 1);
}

const Moves& CensusSetReader::next() {
  const int64_t largest = sets_.sizes.largest_move;
  if (sets_.sizes.move_count == 0) {
    const int64_t free = free_moves(sets_);
    chosen_.clear();
    for (int64_t move = 1; move <= free; ++move) {
      if ((number_ >> (free - move) & 1) == 0) chosen_.push_back(move);
    }
  } else if (number_ == first_) {
    chosen_ = choices(sets_).at(number_);
  } else {
    advance_set(chosen_, choices(sets_).up_to);
  }
  ++number_;

  moves_ = chosen_;
  if (needs_half(sets_)) moves_.push_back(largest / 2);
  if (sets_.family == SetFamily::symmetric) {
    for (auto move = chosen_.rbegin(); move != chosen_.rend(); ++move) {
      if (2 * *move != largest) moves_.push_back(largest - *move);
    }
  }
  moves_.push_back(largest);
  return moves_;
}

}  // namespace parlour::take
