// Most sets need no work of their own, because a move that never joins two piles of equal value can
// be added without changing any value. So only a family's least set is solved, and it stands for
// all that add just such moves. The rest of the family falls into smaller families, one for each
// optional move that matters: those that have it, and none of those that matter sooner.

#include "games/take/census/census.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "games/take/search/period_batch.hpp"

namespace parlour::take {
namespace {

class FamilyCensus {
 public:
  FamilyCensus(Family family, Sequence sequence, int64_t max_piles, const Poll& poll,
               PeriodCounts* counts)
      : batch_(static_cast<int64_t>(std::bit_width(family.moves)), sequence, max_piles),
        poll_(poll),
        all_sets_(std::ldexp(1.0, std::popcount(family.optional))),
        counts_(counts) {
    // Under misere play a new least move would shift the whole sequence, so that is decided first.
    const MoveBits below_least = (family.moves - 1) & ~family.moves;
    while (sequence == Sequence::misere_wins && (family.optional & below_least) != 0) {
      const MoveBits least = family.optional & -family.optional;
      family.optional ^= least;
      waiting_.push_back({family.moves | least, family.optional});
    }
    waiting_.push_back({family.moves, family.optional});
    do {
      while (!waiting_.empty()) solve_waiting();
      solve_waiting();  // with none, this finishes those under way, which may add more
    } while (!waiting_.empty());
  }

  const Census& census() const { return census_; }

 private:
  // Few at a time, so that the sets in the lanes are close kin and share most of their moves.
  static constexpr size_t batch_size = 32;

  // The newest go first, which keeps the list short.
  void solve_waiting() {
    const size_t count = std::min(waiting_.size(), batch_size);
    const Poll poll = poll_.held_at(static_cast<double>(census_.sets) / all_sets_);
    poll(0);
    const LaneResults& results = batch_.solve(std::span(waiting_).last(count), poll);
    waiting_.resize(waiting_.size() - count);
    waiting_.insert(waiting_.end(), results.unsolved.begin(), results.unsolved.end());
    for (const Solved& each : results.solved) {
      // Of two sets with the same largest move, the one with a further move comes first.
      const MoveBits first = each.lane_set.moves | each.lane_set.optional;
      census_.add(each.periodicity, each.sets, [&] { return moves_of(first); });
      if (counts_ != nullptr) counts_->add(each.periodicity, each.sets, number_among_all(first));
    }
  }

  PeriodBatch batch_;
  Poll poll_;
  double all_sets_;
  PeriodCounts* counts_;
  std::vector<LaneSet> waiting_;
  Census census_;
};

}  // namespace

void Census::offer_record(int64_t period, Moves moves) {
  if (period == longest_period && longest_period_moves < moves) return;
  longest_period = period;
  longest_period_moves = std::move(moves);
}

Census census_of(Family family, Sequence sequence, int64_t max_piles, const Poll& poll,
                 PeriodCounts* counts) {
  return FamilyCensus(family, sequence, max_piles, poll, counts).census();
}

Census census_of(const Stretch& stretch, Sequence sequence, int64_t max_piles, const Poll& poll,
                 PeriodCounts* counts) {
  const Range numbers = stretch.numbers;
  CensusSetReader reader(stretch.sets, numbers.begin);
  Census census;
  PollParts polls(poll, static_cast<double>(numbers.size()));
  for (int64_t first = numbers.begin; first < numbers.end; first += most_sets_at_once) {
    const int64_t count = std::min(most_sets_at_once, numbers.end - first);
    const std::vector<Periodicity> found = periodicities_of(
        [&]() -> const Moves& { return reader.next(); }, count, stretch.sets.sizes.largest_move,
        sequence, max_piles, polls.next(static_cast<double>(count)));

    // The record ends with the first of the longest, so no other set needs to be listed again.
    const auto longest = std::ranges::max_element(found, {}, &Periodicity::period);
    Moves holder = stretch.sets.at(first + (longest - found.begin()));
    for (int64_t i = 0; i < count; ++i) {
      census.add(found[i], 1, [&] { return holder; });
      if (counts != nullptr) counts->add(found[i], 1, first + i);
    }
  }
  return census;
}

}  // namespace parlour::take
