#include "games/take/pile_stream.hpp"

#include <algorithm>
#include <bit>

#include "games/take/pacer.hpp"

namespace parlour::take {

PileStream::PileStream(const Moves& moves, int64_t expected_piles, bool tries_every_move,
                       const Poll& poll)
    : moves_(moves),
      ring_mask_(static_cast<int64_t>(std::bit_ceil<uint64_t>(moves.empty() ? 1 : moves.back())) -
                 1),
      expected_piles_(expected_piles),
      tries_every_move_(tries_every_move),
      poll_(poll),
      steps_to_poll_(Pacer::steps_between_polls) {}

void PileStream::poll_at(int64_t pile) {
  steps_to_poll_ = Pacer::steps_between_polls + 16 * std::ssize(moves_);
  poll_(std::min(1.0, work_below(pile) / work_below(expected_piles_)));
}

double PileStream::work_below(int64_t pile) const {
  auto work = static_cast<double>(pile);
  if (!tries_every_move_) return work;
  for (const int64_t move : moves_) work += static_cast<double>(std::max<int64_t>(0, pile - move));
  return work;
}

WinsStream::WinsStream(const Moves& moves, Sequence sequence, int64_t expected_piles,
                       const Poll& poll)
    : PileStream(moves, expected_piles, false, poll), stuck_winners_(0), marked_(ring_mask_ + 1) {
  if (sequence == Sequence::misere_wins) stuck_winners_ = moves.empty() ? largest_int64 : moves[0];
}

// In pieces, because a long run of winning piles would not poll.
void WinsStream::next(std::span<Number> values) {
  while (!values.empty()) {
    const size_t count = std::min<size_t>(values.size(), Pacer::steps_between_polls);
    sieve(values.first(count));
    values = values.subspan(count);
  }
}

void WinsStream::sieve(std::span<Number> values) {
  // Copies, since a store of a byte could change any member for all that the compiler knows.
  Number* const marked = marked_.all().data();
  const int64_t mask = ring_mask_;
  const std::span<const int64_t> moves = moves_;
  const int64_t first = next_pile_;
  const int64_t end = first + std::ssize(values);

  int64_t pile = std::clamp(stuck_winners_, first, end);
  std::fill_n(values.begin(), pile - first, 1);
  for (; pile < end; ++pile) {
    const Number wins = marked[pile & mask];
    values[pile - first] = wins;
    marked[pile & mask] = 0;
    if (wins != 0) continue;
#pragma GCC unroll 4
    for (const int64_t move : moves) marked[(pile + move) & mask] = 1;
    spend(std::ssize(moves), pile);
  }
  next_pile_ = end;
  spend(std::ssize(values), end);
}

GrundyStream::GrundyStream(const Moves& moves, Sequence /*sequence*/, int64_t expected_piles,
                           const Poll& poll)
    : PileStream(moves, expected_piles, true, poll),
      recent_(ring_mask_ + 1),
      reached_from_(moves.size() + 1, -1) {}

inline GrundyStream::Number GrundyStream::least_unreached(int64_t pile,
                                                          std::span<const int64_t> legal) {
  const Number* const recent = recent_.all().data();
  const int64_t mask = ring_mask_;
  if (legal.size() < 64) {  // then so is every value
    uint64_t reached = 0;
#pragma GCC unroll 4
    for (const int64_t move : legal) reached |= uint64_t{1} << recent[(pile - move) & mask];
    return static_cast<Number>(std::countr_one(reached));
  }
#pragma GCC unroll 4
  for (const int64_t move : legal) reached_from_[recent[(pile - move) & mask]] = pile;
  Number value = 0;
  while (reached_from_[value] == pile) ++value;
  return value;
}

void GrundyStream::next(std::span<Number> values) {
  for (Number& value : values) {
    const int64_t pile = next_pile_++;
    if (legal_moves_ < moves_.size() && moves_[legal_moves_] == pile) ++legal_moves_;
    value = least_unreached(pile, moves_.first(legal_moves_));
    recent_[pile & ring_mask_] = value;
    spend(static_cast<int64_t>(legal_moves_) + 1, pile);
  }
}

}  // namespace parlour::take
