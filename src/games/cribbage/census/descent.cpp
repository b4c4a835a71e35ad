// A state is the poorer holding. Winnings rise with the holding, whatever the rounding, so the
// states that lead into an interval are two intervals: one if the winner stays the poorer, and one
// if not. Each is about m times shorter. Going back like that from the states that end at once
// meets every start that ends, in about total^(log 2 / log m) intervals, and the rest cycle.
// Nothing is met twice, so nothing needs a mark.
//
// Cycles are found by their least state. Going back from all the states, until the intervals are
// short, leaves the few that outlast those games. Each is played until it ends or falls below where
// it began, which takes only a few games on average. Going back from a cycle counts the starts that
// reach it.
//
// Whether an interval is empty is as good as random. So intervals go in batches, through a loop
// with no branch.
#include "games/cribbage/census/descent.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include "core/resumable.hpp"
#include "games/cribbage/census/cycles.hpp"
#include "games/cribbage/census/linear.hpp"

namespace parlour::cribbage {
namespace {

constexpr double nanoseconds_for_a_descent_step = 4;

// The games back from all the states that leave a few in each interval. It affects the time alone.
int games_to_short_intervals(Fraction multiplier, int64_t total) {
  const double shrinking = 1 / multiplier.to_double();
  int games = 0;
  for (double size = static_cast<double>(total) * shrinking; size > 4; size *= shrinking) ++games;
  return games;
}

// Some states, and all that lead to them.
struct Ancestors {
  int64_t states = 0;
  int128_t games = 0;  // the sum over them
  int64_t most_games = 0;

  void add(int64_t count, int64_t their_games) {
    states += count;
    games += int128_t{count} * their_games;
    most_games = std::max(most_games, their_games);
  }
};

class IntervalDescent {
 public:
  IntervalDescent(const Stakes& stakes, int64_t total, DescentPart part, bool with_sums,
                  const Poll& poll)
      : stakes_(stakes),
        grown_(growth_of(stakes)),
        least_to_win_(least_winner_of(stakes)),
        total_(total),
        least_ending_(least_to_win_(total)),
        part_(part),
        with_sums_(with_sums),
        short_games_(std::max(games_to_short_intervals(stakes.multiplier, total), part.games)),
        pacer_(poll,
               std::ldexp(descent_nanoseconds(stakes.multiplier, total), -part.games) /
                   nanoseconds_for_a_descent_step,
               census_stride) {}

  Census with_endings() {
    count_endings();
    count_cleared();
    return census_;
  }

  Census with_cycles() {
    try_outlasting({1, least_ending_}, 0);
    play_candidates();
    return census_;
  }

 private:
  static constexpr size_t batch_size = 256;

  struct Interval {
    Range states;
    int64_t games;  // until the end
  };

  // The states whose winner then has one of these holdings.
  Range winning(Range holdings) const {
    return {least_to_win_(holdings.begin), least_to_win_(holdings.end)};
  }
  Range mirrored(Range holdings) const {
    return {total_ + 1 - holdings.end, total_ + 1 - holdings.begin};
  }
  Range leading_to(Range states, bool lead_changes) const {
    return winning(lead_changes ? mirrored(states) : states);
  }
  // A part goes back through its first games in one way only.
  bool part_changes_lead(int game) const { return (part_.number >> game & 1) != 0; }

  void count_endings() {
    const Range at_once{least_ending_, total_ + 1 - least_ending_};
    const Ancestors later = parts_ancestors(winning(at_once));
    const int64_t first_games = part_.number == 0 ? at_once.size() : 0;
    census_.cycle = (part_.number == 0 ? total_ - 1 : 0) - first_games - 2 * later.states;
    census_.longest_ending = std::max<int64_t>(later.most_games, first_games > 0 ? 1 : 0);
    if (with_sums_) census_.sums.games = first_games + 2 * later.games;
  }

  // Of the states that end at once, only the least can clear the loser.
  void count_cleared() {
    const Range clearing = winning({total_, total_ + 1});
    if (clearing.size() == 0) return;
    const bool is_tie = clearing == mirrored(clearing);
    if (part_.number == 0) census_.cleared = is_tie ? 1 : 2;
    census_.cleared += 2 * parts_ancestors(leading_to(clearing, false)).states;
    if (!is_tie) census_.cleared += 2 * parts_ancestors(leading_to(clearing, true)).states;
  }

  // For states that end in two games. What several parts share falls to the first of them.
  Ancestors parts_ancestors(Range states) {
    Ancestors found;
    for (int game = 0; game < part_.games; ++game) {
      if (part_.number >> game == 0 && states.size() > 0) found.add(states.size(), 2 + game);
      states = leading_to(states, part_changes_lead(game));
    }
    return states.size() > 0 ? with_ancestors(found, {states, 2 + part_.games}) : found;
  }

  // If the root is a state on a cycle, the descent stops where it comes back to that.
  Ancestors with_ancestors(Ancestors found, Interval root) {
    std::array<Interval, 2 * batch_size> earlier;
    for (waiting_.assign(1, root); !waiting_.empty();) {
      const size_t taken = std::min(waiting_.size(), batch_size);
      size_t count = 0;
      for (const auto& [states, games] : std::span(waiting_).last(taken)) {
        found.add(states.size(), games);
        for (const Range before : {leading_to(states, false), leading_to(states, true)}) {
          earlier[count] = {before, games + 1};
          count += static_cast<size_t>(before.size() > 0) &
                   static_cast<size_t>(before.begin != root.states.begin);
        }
      }
      waiting_.resize(waiting_.size() - taken);
      waiting_.insert(waiting_.end(), earlier.begin(), earlier.begin() + count);
      pacer_.step(static_cast<int64_t>(2 * taken));
    }
    return found;
  }

  // These states outlast `games` + 1 games.
  void try_outlasting(Range states, int games) {
    if (games < part_.games) {
      try_outlasting(leading_to(states, part_changes_lead(games)), games + 1);
    } else if (games < short_games_) {
      try_outlasting(leading_to(states, false), games + 1);
      try_outlasting(leading_to(states, true), games + 1);
    } else {
      for (int64_t start = states.begin; start < states.end; ++start) {
        candidates_[candidate_count_++] = start;
        if (candidate_count_ == candidates_.size()) play_candidates();
      }
    }
  }

  void play_candidates() {
    pacer_.step(static_cast<int64_t>(candidate_count_));
    find_least_states({stakes_, total_, pacer_, [this](int64_t least) { add_cycle(least); }},
                      std::span(candidates_).first(std::exchange(candidate_count_, 0)));
  }

  void add_cycle(int64_t least) {
    const Cycle cycle = cycle_through(least, grown_, total_, pacer_);
    cycle.add_to(census_, with_sums_);
    if (!with_sums_) return;
    census_.sums.periods +=
        2 * int128_t{cycle.period} * with_ancestors({}, {{least, least + 1}, 0}).states;
  }

  const Stakes stakes_;
  const RoundedLine grown_;
  const RoundedLine least_to_win_;
  const int64_t total_;
  const int64_t least_ending_;
  const DescentPart part_;
  const bool with_sums_;
  const int short_games_;
  Pacer pacer_;
  Census census_;
  std::vector<Interval> waiting_;
  std::array<int64_t, CycleSearch::most_at_once> candidates_;
  size_t candidate_count_ = 0;
};

}  // namespace

Census descent_census(const Stakes& stakes, int64_t total, DescentPart part, bool with_sums,
                      const Poll& poll) {
  // A long part falls into smaller ones, in the same way as a total falls into parts.
  constexpr double nanoseconds_of_a_piece = 1e7;
  const double nanoseconds = std::ldexp(descent_nanoseconds(stakes.multiplier, total), -part.games);
  const int more_games = std::clamp(std::ilogb(nanoseconds / nanoseconds_of_a_piece), 0, 24);
  if (more_games == 0) {
    IntervalDescent descent(stakes, total, part, with_sums, poll);
    const Census census = descent.with_endings();
    return part.games > 0 || census.cycle > 0 ? descent.with_cycles() : census;
  }

  Census census;
  bool has_endings = false;
  int64_t next = 0;
  const Resumable work(poll, {"descent", {part.number}, key_numbers(stakes, total)},
                       [&](State& state) { state(census, has_endings, next); });
  const auto add_pieces = [&](const Poll& of_all, Census (IntervalDescent::*count)()) {
    const int64_t pieces = int64_t{1} << more_games;
    add_parts(census, work, next, pieces, of_all, [&](int64_t i) {
      const DescentPart piece{part.games + more_games, part.number | i << part.games};
      return (IntervalDescent(stakes, total, piece, with_sums, of_all.part(i, pieces)).*count)();
    });
  };
  if (!has_endings) add_pieces(poll.between(0, 0.3), &IntervalDescent::with_endings);
  has_endings = true;
  if (part.games > 0 || census.cycle > 0)
    add_pieces(poll.between(0.3, 1), &IntervalDescent::with_cycles);
  return census;
}

double descent_nanoseconds(Fraction multiplier, int64_t total) {
  const double m = multiplier.to_double();
  const double intervals =
      std::pow(static_cast<double>(total) / (2 * m), std::log(2) / std::log(m));
  // A play lasts about m / (m - 2) games, and stays above its start for n games once in n tries.
  const double lifetime = std::min(m / std::max(m - 2, 1e-18), static_cast<double>(total));
  return 1000 + nanoseconds_for_a_descent_step * intervals * (2.5 + 1.25 * std::log(lifetime));
}

}  // namespace parlour::cribbage
