// Most sets need no work of their own, because a move that never joins two piles of equal value can
// be added without changing any value. So only a family's least set is solved, and it stands for
// all that add just such moves. The rest of the family falls into smaller families, one for each
// optional move that matters: those that have it, and none of the greater ones that matter.
//
// That is right however a family was split beforehand, but how many sets are solved depends on it.
// It pays to decide each move when it first matters, so families are first split by playing out who
// wins the first piles, which also shares that work among them.

#include "games/take/census/census.hpp"

#include <algorithm>
#include <bit>

#include "games/take/search/period_batch.hpp"

namespace parlour::take {
namespace {

class FamilyCensus {
 public:
  FamilyCensus(Family family, Sequence sequence, int64_t max_piles, const Poll& poll,
               PeriodCounts* counts)
      : window_(static_cast<int>(std::bit_width(family.moves))),
        opening_piles_(std::min(window_ * 3 / 2, 63)),
        batch_(window_, sequence, max_piles),
        poll_([this, &poll, all = static_cast<double>(size_of(family.optional))](double) {
          poll(static_cast<double>(census_.sets) / all);
        }),
        counts_(counts) {
    split(family, {.settled = family.moves << 1 | 1, .losers = 1, .losers_reversed = top_bit});
    do {
      while (!waiting_.empty()) solve_waiting();
      solve_waiting();  // with none, this finishes those under way, which may add more
    } while (!waiting_.empty());
  }

  const Census& census() const { return census_; }

 private:
  static constexpr size_t batch_size = 512;
  static constexpr uint64_t top_bit = uint64_t{1} << 63;

  // The first piles under normal play, a bit for each.
  struct Opening {
    uint64_t settled = 0;  // known to win or to lose
    uint64_t losers = 0;
    uint64_t losers_reversed = 0;  // pile n is bit 63 - n
  };

  static int64_t size_of(MoveBits optional) { return int64_t{1} << std::popcount(optional); }

  void split(Family family, Opening opening) {
    while (family.optional != 0) {
      const int pile = std::countr_one(opening.settled);
      if (pile > opening_piles_) break;
      // The pile loses unless the set has one of these.
      for (MoveBits saving = family.optional & opening.losers_reversed >> (64 - pile);
           saving != 0;) {
        const auto move = static_cast<int>(std::bit_width(saving));
        saving ^= bit_of(move);
        family.optional ^= bit_of(move);
        split({family.moves | bit_of(move), family.optional},
              {opening.settled | opening.losers << move, opening.losers, opening.losers_reversed});
      }
      opening.settled |= (family.moves << 1 | 1) << pile;
      opening.losers |= uint64_t{1} << pile;
      opening.losers_reversed |= top_bit >> pile;
    }
    enlist(family.moves, family.optional);
    while (waiting_.size() >= batch_size) solve_waiting();
  }

  void enlist(MoveBits moves, MoveBits optional) {
    LaneSet& lane_set = waiting_.emplace_back();
    lane_set.moves = moves;
    lane_set.optional = optional;
  }

  // The newest go first, which keeps the list short.
  void solve_waiting() {
    const size_t count = std::min(waiting_.size(), batch_size);
    const std::span<const Solved> solved = batch_.solve(std::span(waiting_).last(count), poll_);
    waiting_.resize(waiting_.size() - count);
    for (const Solved& each : solved) {
      const MoveBits idle = each.lane_set.optional & ~each.mattering;
      // Of two sets with the same largest move, the one with a further move comes first.
      const MoveBits first = each.lane_set.moves | idle;
      census_.add(each.periodicity, size_of(idle), [&] { return moves_of(first); });
      if (counts_ != nullptr)
        counts_->add(each.periodicity, size_of(idle), number_among_all(first));
      for (MoveBits left = each.mattering; left != 0; left &= left - 1) {
        const MoveBits move = left & -left;
        enlist(each.lane_set.moves | move, idle | (each.mattering ^ left));
      }
    }
    poll_(0);
  }

  int window_;
  int opening_piles_;
  PeriodBatch batch_;
  Poll poll_;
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
  for (int64_t first = numbers.begin; first < numbers.end; first += most_sets_at_once) {
    const int64_t count = std::min(most_sets_at_once, numbers.end - first);
    const Poll poll_within = [&](double share) {
      const double done = static_cast<double>(census.sets) + share * static_cast<double>(count);
      poll(share < 0 ? unknown_share : done / static_cast<double>(numbers.size()));
    };
    const std::vector<Periodicity> found =
        periodicities_of([&]() -> const Moves& { return reader.next(); }, count,
                         stretch.sets.sizes.largest_move, sequence, max_piles, poll_within);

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
