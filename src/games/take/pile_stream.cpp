#include "games/take/pile_stream.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "games/take/move_sets.hpp"

namespace parlour::take {
namespace {

int64_t largest_of(std::span<const int64_t> moves) { return moves.empty() ? 0 : moves.back(); }

int64_t mask_of_ring(int64_t size) {
  return static_cast<int64_t>(std::bit_ceil<uint64_t>(size)) - 1;
}

}  // namespace

WinsStream::WinsStream(std::span<const int64_t> moves, Sequence sequence, int64_t expected_piles,
                       const Poll& poll)
    : moves_(moves),
      pacer_(poll, static_cast<double>(expected_piles)),
      word_mask_(mask_of_ring(largest_of(moves) / 64 + 2)),
      marked_(word_mask_ + 1) {
  if (sequence == Sequence::misere_wins) stuck_winners_ = moves.empty() ? largest_int64 : moves[0];
  move_words_.reserve(std::min<size_t>(moves.size(), largest_of(moves) / 64 + 1));
  for (const int64_t move : moves) {
    if (move_words_.empty() || move_words_.back().index != move / 64) {
      move_words_.push_back({move / 64, 0});
    }
    move_words_.back().bits |= uint64_t{1} << move % 64;
    if (move < 64) near_moves_ |= uint64_t{1} << move;
  }
}

// Within a word of 64 piles, the lowest unmarked pile loses, and marks those a short move above it.
// The word's losing piles then mark the later words: either all of them are shifted by each move,
// or each word of moves is shifted by each of them, whichever takes fewer shifts.
uint64_t WinsStream::sieve_word(uint64_t known_winners) {
  uint64_t* const marked = marked_.all().data();
  const int64_t mask = word_mask_;
  const int64_t word = next_word_++;
  const int64_t stuck = std::clamp<int64_t>(stuck_winners_ - 64 * word, 0, 64);
  uint64_t open = stuck == 64 ? 0 : ~(marked[word & mask] | known_winners) & ~uint64_t{0} << stuck;
  uint64_t losers = 0;
  size_t count = 0;
  for (const uint64_t near_moves = near_moves_; open != 0; ++count) {
    losers |= open & -open;
    open &= ~(near_moves << std::countr_zero(open));
  }

  const auto mark = [&](uint64_t words_on, uint64_t bits, uint64_t shift) {
    marked[(word + words_on) & mask] |= bits << shift;
    marked[(word + words_on + 1) & mask] |= bits >> 1 >> (63 - shift);
  };
  const size_t shifts = std::min(count * move_words_.size(), moves_.size());
  if (shifts == moves_.size()) {
    for (const uint64_t move : moves_) mark(move / 64, losers, move % 64);
  } else {
    for (uint64_t left = losers; left != 0; left &= left - 1) {
      for (const auto [index, bits] : move_words_) mark(index, bits, std::countr_zero(left));
    }
  }
  marked[word & mask] = 0;
  pacer_.step_to(64 * word, static_cast<int64_t>(32 + shifts));
  return ~losers;
}

void WinsStream::next(std::span<Number> values) {
  while (!values.empty()) {
    const int64_t offset = next_pile_ % 64;
    if (offset == 0) winners_ = sieve_word();
    const std::array<uint8_t, 64> bytes = bytes_of_bits(winners_ >> offset);
    const int64_t count = std::min(std::ssize(values), 64 - offset);
    std::memcpy(values.data(), bytes.data(), count);
    values = values.subspan(count);
    next_pile_ += count;
  }
}

void WinsStream::visit(State& state) { state(next_pile_, next_word_, winners_, marked_.all()); }

GrundyStream::GrundyStream(const Moves& moves, Sequence /*sequence*/, int64_t expected_piles,
                           const Poll& poll)
    : moves_(moves),
      pacer_(poll, static_cast<double>(expected_piles) + legal_moves_below(moves, expected_piles)),
      near_moves_(std::ranges::lower_bound(moves, block_piles) - moves.begin()),
      legal_moves_(near_moves_),
      ring_mask_(mask_of_ring(largest_of(moves) + block_piles)),
      recent_(ring_mask_ + 1 + block_piles),
      bands_(moves_.first(near_moves_)) {}

void GrundyStream::fill_pile_by_pile(int64_t first, Number* block) {
  reached_from_.resize(moves_.size() + 1, -1);
  const Number* const recent = &recent_[0];
  const int64_t mask = ring_mask_;
  int64_t* const reached_from = reached_from_.data();
  for (int64_t pile = first; pile < first + block_piles; ++pile) {
    std::span<const int64_t> legal = moves_.first(legal_moves_);
    while (legal.back() > pile) legal = legal.first(legal.size() - 1);
#pragma GCC unroll 4
    for (const int64_t move : legal) {
      reached_from[static_cast<Number>(~recent[(pile - move) & mask])] = pile;
    }
    int value = 0;
    while (reached_from[value] == pile) ++value;
    block[pile - first] = static_cast<Number>(~value);
  }
}

void GrundyStream::compute_block() {
  const int64_t first = computed_;
  computed_ += block_piles;
  while (legal_moves_ < moves_.size() && moves_[legal_moves_] < computed_) ++legal_moves_;
  Number* const block = &recent_[first & ring_mask_];
  if (bands_.can_go_on()) {
    bands_.fill({&recent_[0], ring_mask_}, first, moves_.first(legal_moves_).subspan(near_moves_));
  } else {
    fill_pile_by_pile(first, block);
  }
  if ((first & ring_mask_) == 0) std::copy_n(block, block_piles, block + ring_mask_ + 1);
  pacer_.step(block_piles * static_cast<int64_t>(legal_moves_ + 1));
}

void GrundyStream::visit(State& state) {
  state(next_pile_, legal_moves_, computed_, bands_.bits, bands_.bands, recent_.all());
}

void GrundyStream::next(std::span<Number> values) {
  while (!values.empty()) {
    if (next_pile_ == computed_) compute_block();
    const int64_t count = std::min(std::ssize(values), computed_ - next_pile_);
    const Number* const complements = &recent_[next_pile_ & ring_mask_];
    for (int64_t i = 0; i < count; ++i) values[i] = static_cast<Number>(~complements[i]);
    values = values.subspan(count);
    next_pile_ += count;
  }
}

}  // namespace parlour::take
