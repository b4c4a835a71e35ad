// The ring stands in a queue, from the last state to the first. Going round a large ring lap by lap
// would miss the cache for every climb. But where a lap begins follows from a formula, so each
// block of the queue goes through all the busy laps before the next block starts. Only the few
// climbs that outlast those laps are taken in the ring's own order.
//
// Gain over a table of all the states: 2.7 times for mean_period at 1.1 over the totals to 12,000,
// and 39 times for a total of 1e8. There is none at 3/2.
#include "games/cribbage/census/climbs.hpp"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "games/cribbage/census/queue.hpp"

namespace parlour::cribbage {
namespace {

class ClimbRing final : public Climbs {
 public:
  ClimbRing(const Stakes& stakes, int64_t end, int64_t climbs, ClimbVisit tell)
      : stakes_(stakes),
        above_one_(stakes.multiplier.numerator - stakes.multiplier.denominator),
        spacing_(stakes.multiplier.denominator / above_one_),
        spacing_remainder_(stakes.multiplier.denominator % above_one_),
        climbs_(climbs),
        tell_(std::move(tell)),
        block_size_(suitable_block_size()),
        queue_(climbs, block_size_),
        top_(end - 1),
        left_(climbs) {
    for (int64_t rest = climbs; rest > 0; rest -= block_size_) {
      block_sizes_.push_back(std::min(rest, block_size_));
    }
    busy_laps_ = skip_busy_laps();
    lap_ = std::ssize(busy_laps_);
    next_ = first_leaver();
  }

  void follow(const Resumable& work) override {
    const int64_t blocks = std::ssize(block_sizes_);
    if (blocks <= 1) return empty_one_block();
    while (busy_block_ < blocks) {
      const int64_t block = busy_block_++;
      for (int64_t lap = 0; lap < std::ssize(busy_laps_); ++lap)
        pass_block(block, lap, busy_laps_[lap]);
      if (block % 256 == 0) work.safe_point();
    }

    for (int64_t laps = 1; left_ > 0; ++laps) {
      Leaver next = next_;
      if (next.rank >= left_) {
        lap_ += next.rank / left_;
        next.rank %= left_;
      }
      for (int64_t block = 0; block < blocks; ++block) left_ -= pass_block(block, lap_, next);
      next_ = next;
      ++lap_;
      if (laps % 256 == 0) work.safe_point();
    }
    flush(count_);
  }

  void visit(State& state) override {
    state(queue_, block_sizes_, left_, busy_laps_, busy_block_, lap_, next_);
    state(places_, ranks_, laps_, count_);
  }

 private:
  static constexpr size_t batch_size = 256;

  // The next to leave. The holdings at which the gain rises are stepped along with their remainder.
  struct Leaver {
    int64_t rank;
    int64_t remainder;
  };

  // Each lap passes every block, so a full block should lose many climbs in a lap.
  int64_t suitable_block_size() const {
    int64_t size = 16;
    while (size < std::min(climbs_, ShrinkingQueue::largest_block) && size / 16 <= spacing_)
      size *= 16;
    return size;
  }

  Leaver first_leaver() const {
    // A holding gains less than left_ just when, times above_one_, it is at most this.
    const int128_t just_short =
        int128_t{left_} * stakes_.multiplier.denominator - stakes_.rounding_offset() - 1;
    return {top_ - static_cast<int64_t>(just_short / above_one_),
            static_cast<int64_t>(just_short % above_one_)};
  }

  // Moves top_ and left_ past them, and gives the first to leave in each.
  std::vector<Leaver> skip_busy_laps() {
    std::vector<Leaver> laps;
    const int64_t blocks = std::ssize(block_sizes_);
    while (blocks > 1 && left_ / spacing_ > blocks / 8) {
      laps.push_back(first_leaver());
      const int128_t staying = (int128_t{top_ + 1} * above_one_ + stakes_.rounding_offset()) /
                               stakes_.multiplier.numerator;
      left_ = std::min(left_, static_cast<int64_t>(staying));
      top_ -= left_;
    }
    return laps;
  }

  // Few leave in each lap here, so the end of one is passed with no branch.
  void empty_one_block() {
    Leaver next = first_leaver();
    int64_t lap = 0;
    for (int64_t left = left_; left > 0;) {
      const auto count = std::min<size_t>(left, batch_size);
      for (size_t i = 0; i < count; ++i, --left) {
        const int64_t passes_end = (left - 1 - next.rank) >> 63;
        lap -= passes_end;
        next.rank -= left & passes_end;
        if (next.rank >= left) {
          lap += next.rank / left;
          next.rank %= left;
        }
        note(i, 0, next.rank, lap);
        next = after(next);
      }
      flush(count);
    }
  }

  Leaver after(Leaver leaver) const {
    const int64_t remainder = leaver.remainder - spacing_remainder_;
    const int64_t borrow = remainder >> 63;
    return {leaver.rank + spacing_ - borrow, remainder + (above_one_ & borrow)};
  }

  void note(size_t index, int64_t block, int64_t rank, int64_t lap) {
    places_[index] = block;
    ranks_[index] = ShrinkingQueue::kept_rank(rank);
    laps_[index] = lap;
  }

  // Returns how many leave. The rank counts from this block before, and from the next one after.
  int64_t pass_block(int64_t block, int64_t lap, Leaver& next) {
    if (next.rank < block_sizes_[block]) return take_leavers(block, lap, next);
    next.rank -= block_sizes_[block];
    return 0;
  }

  int64_t take_leavers(int64_t block, int64_t lap, Leaver& next) {
    Leaver leaver = next;
    const int64_t size_before = block_sizes_[block];
    int64_t size = size_before;
    size_t count = count_;
    for (; leaver.rank < size; --size, leaver = after(leaver)) {
      note(count, block, leaver.rank, lap);
      if (++count == batch_size) flush(std::exchange(count, 0));
    }
    count_ = count;
    block_sizes_[block] = size;
    next = {leaver.rank - size, leaver.remainder};
    return size_before - size;
  }

  void flush(size_t count) {
    const std::span places(places_.data(), count);
    queue_.remove(places, ranks_.data());
    for (int64_t& place : places) place = climbs_ - 1 - place;
    tell_(places, {laps_.data(), count});
  }

  const Stakes stakes_;
  const int64_t above_one_;  // the numerator of m - 1
  const int64_t spacing_;
  const int64_t spacing_remainder_;
  const int64_t climbs_;
  const ClimbVisit tell_;
  const int64_t block_size_;
  ShrinkingQueue queue_;
  std::vector<int64_t> block_sizes_;
  int64_t top_;                    // the holding at which a lap begins
  int64_t left_;                   // the climbs in the ring
  std::vector<Leaver> busy_laps_;  // the next to leave in each
  int64_t busy_block_ = 0;         // the next to go through them
  int64_t lap_ = 0;                // of the later ones
  Leaver next_{};
  std::array<int64_t, batch_size> places_;  // their blocks, until the queue finds them
  std::array<int16_t, batch_size> ranks_;
  std::array<int64_t, batch_size> laps_;
  size_t count_ = 0;
};

int64_t gain_of(const Stakes& stakes, int64_t holding) {
  return static_cast<int64_t>(stakes.grown<int128_t>(holding)) - holding;
}

}  // namespace

std::unique_ptr<Climbs> climbs_below(const Stakes& stakes, int64_t end, ClimbVisit tell) {
  return std::make_unique<ClimbRing>(stakes, end, gain_of(stakes, end - 1), std::move(tell));
}

int64_t stuck_holdings(const Stakes& stakes, int64_t end) {
  if (gain_of(stakes, end - 1) == 0) return end - 1;
  const auto [numerator, denominator] = stakes.multiplier;
  return (denominator - stakes.rounding_offset() - 1) / (numerator - denominator);
}

}  // namespace parlour::cribbage
