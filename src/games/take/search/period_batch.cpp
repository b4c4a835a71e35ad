#include "games/take/search/period_batch.hpp"

#include <algorithm>
#include <optional>

#include "games/take/search/period_search.hpp"
#include "games/take/search/rows.hpp"

namespace parlour::take {
namespace {

constexpr int64_t sets_between_polls = 128;

std::unique_ptr<Lanes> lanes_for(int64_t window, Sequence sequence, int64_t max_piles) {
  if (sequence == Sequence::grundy) return make_grundy_lanes(window, max_piles);
  return make_wins_lanes(window, convention_of(sequence));
}

int64_t widest_window(Sequence sequence) {
  return sequence == Sequence::grundy ? largest_move_in_wide_lanes : largest_move_in_two_words;
}

// With a large least move, many piles lose, and a row takes them in long steps.
bool suits_wide_lanes(const Moves& moves, Sequence sequence) {
  return moves.back() <= widest_window(sequence) && (sequence == Sequence::grundy || moves[0] < 32);
}

// Hands sets to the lanes some at a time, and files the results under their labels. It makes the
// lanes only when a set comes.
class Feeder {
 public:
  Feeder(int64_t window, Sequence sequence, int64_t max_piles, std::span<Periodicity> found)
      : window_(window), sequence_(sequence), max_piles_(max_piles), found_(found) {}

  void add(const Moves& moves, int64_t label, const Poll& poll) {
    if (!batch_) batch_.emplace(window_, sequence_, max_piles_);
    waiting_.push_back(lane_set_of(moves, label));
    if (std::ssize(waiting_) == sets_between_polls) solve_waiting(poll);
  }

  void finish(const Poll& poll) {
    if (!waiting_.empty()) solve_waiting(poll);
    solve_waiting(poll);  // with none, this finishes those under way
  }

 private:
  void solve_waiting(const Poll& poll) {
    if (!batch_) return;
    for (const Solved& each : batch_->solve(waiting_, poll).solved) {
      found_[each.lane_set.label] = each.periodicity;
    }
    waiting_.clear();
  }

  int64_t window_;
  Sequence sequence_;
  int64_t max_piles_;
  std::span<Periodicity> found_;
  std::optional<PeriodBatch> batch_;
  std::vector<LaneSet> waiting_;
};

}  // namespace

LaneSet lane_set_of(const Moves& moves, int64_t label) {
  LaneSet lane_set{.label = label};
  for (const int64_t move : moves) {
    if (move <= 64) {
      lane_set.moves |= bit_of(move);
    } else {
      lane_set.high_moves |= bit_of(move - 64);
    }
  }
  return lane_set;
}

Moves moves_of(const LaneSet& lane_set) {
  Moves moves = moves_of(lane_set.moves);
  for (const int64_t move : moves_of(lane_set.high_moves)) moves.push_back(64 + move);
  return moves;
}

PeriodBatch::PeriodBatch(int64_t window, Sequence sequence, int64_t max_piles)
    : sequence_(sequence), max_piles_(max_piles), lanes_(lanes_for(window, sequence, max_piles)) {}

const LaneResults& PeriodBatch::solve(std::span<const LaneSet> sets, const Poll& poll) {
  results_.solved.clear();
  results_.unsolved.clear();
  sets.empty() ? lanes_->drain(results_) : lanes_->feed(sets, results_);
  for (Solved& each : results_.solved) {
    if (!each.periodicity.decided()) {
      each.periodicity = search_period(moves_of(each.lane_set), sequence_, max_piles_, poll);
    }
    each.periodicity = each.periodicity.within(max_piles_);
  }
  return results_;
}

std::vector<Periodicity> periodicities_of(const std::function<const Moves&()>& next_set,
                                          int64_t count, int64_t largest_move, Sequence sequence,
                                          int64_t max_piles, const Poll& poll) {
  std::vector<Periodicity> found(count);

  Feeder narrow(std::min(largest_move, largest_move_in_lanes), sequence, max_piles, found);
  Feeder wide(std::min(largest_move, widest_window(sequence)), sequence, max_piles, found);
  for (int64_t index = 0; index < count; ++index) {
    const Moves& moves = next_set();
    const Poll of_set = poll.part(index, count);
    if (moves.back() <= largest_move_in_lanes) {
      narrow.add(moves, index, of_set);
    } else if (suits_wide_lanes(moves, sequence)) {
      wide.add(moves, index, of_set);
    } else {
      found[index] = search_period(moves, sequence, max_piles, of_set);
    }
    if (index % sets_between_polls == sets_between_polls - 1) of_set(1);
  }
  narrow.finish(poll.held_at(1));
  wide.finish(poll.held_at(1));
  return found;
}

double rough_set_time(SetSizes sizes, Sequence sequence) {
  const auto moves = static_cast<double>(sizes.move_count);
  const double piles = typical_piles(sizes);
  const bool grundy = sequence == Sequence::grundy;
  if (sizes.largest_move <= widest_window(sequence)) return 30 + piles * (grundy ? 1.2 : 0.3);
  if (sizes.move_count <= most_grundy_moves_in_rows) {
    return 300 + piles * (grundy ? moves / 6 : 0.4);
  }
  return 300 + piles * (grundy ? 5 + moves / 8 : 1);
}

double batch_memory(int64_t largest_move, Sequence sequence) {
  return search_memory(largest_move, sequence) + (sequence == Sequence::grundy ? 4e6 : 3e6);
}

}  // namespace parlour::take
