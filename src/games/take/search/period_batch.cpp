#include "games/take/search/period_batch.hpp"

#include <algorithm>

#include "games/take/search/period_search.hpp"

namespace parlour::take {
namespace {

std::unique_ptr<Lanes> lanes_for(int64_t window, Sequence sequence) {
  if (sequence == Sequence::grundy) return make_grundy_lanes(window);
  return make_wins_lanes(window,
                         sequence == Sequence::wins ? Convention::normal : Convention::misere);
}

}  // namespace

PeriodBatch::PeriodBatch(int64_t window, Sequence sequence, int64_t max_piles)
    : sequence_(sequence), max_piles_(max_piles), lanes_(lanes_for(window, sequence)) {}

std::span<const Solved> PeriodBatch::solve(std::span<const LaneSet> sets, const Poll& poll) {
  solved_.clear();
  sets.empty() ? lanes_->drain(solved_) : lanes_->feed(sets, solved_);
  for (Solved& each : solved_) {
    if (!each.periodicity.decided()) {
      each.periodicity = search_period(moves_of(each.lane_set.moves), sequence_, max_piles_, poll);
    }
    each.periodicity = each.periodicity.within(max_piles_);
  }
  return solved_;
}

std::vector<Periodicity> periodicities_of(const std::function<const Moves&()>& next_set,
                                          int64_t count, int64_t largest_move, Sequence sequence,
                                          int64_t max_piles, const Poll& poll) {
  constexpr int64_t sets_between_polls = 128;
  std::vector<Periodicity> found(count);

  PeriodBatch batch(std::min(largest_move, largest_move_in_lanes), sequence, max_piles);
  std::vector<LaneSet> sets;
  const auto solve_sets = [&] {
    for (const Solved& each : batch.solve(sets, poll)) {
      found[each.lane_set.label] = each.periodicity;
    }
    sets.clear();
  };
  for (int64_t index = 0; index < count; ++index) {
    const Moves& moves = next_set();
    if (moves.back() <= largest_move_in_lanes) {
      sets.push_back({.moves = bits_of(moves), .label = index});
    } else {
      found[index] = search_period(moves, sequence, max_piles, poll);
    }
    if (std::ssize(sets) == sets_between_polls) solve_sets();
    if (index % sets_between_polls == sets_between_polls - 1) {
      poll(static_cast<double>(index + 1) / static_cast<double>(count));
    }
  }
  if (!sets.empty()) solve_sets();
  solve_sets();
  return found;
}

double rough_set_time(SetSizes sizes, Sequence sequence) {
  const auto moves = static_cast<double>(sizes.move_count);
  const double piles = typical_piles(sizes);
  const bool grundy = sequence == Sequence::grundy;
  if (sizes.largest_move <= largest_move_in_lanes) return 30 + piles * (grundy ? 2 : 0.2);
  return 300 + piles * (grundy ? 8 + 2 * moves : 8);
}

double batch_memory(int64_t largest_move, Sequence sequence) {
  return search_memory(largest_move, sequence) + (sequence == Sequence::grundy ? 4e6 : 3e5);
}

}  // namespace parlour::take
