// A start and its mirror image share one outcome, so a state here is the poorer holding. A table
// gives each state's successor. A walk follows the table until it meets a state that is settled, or
// its own path and so a new cycle, and overwrites the entries that it passed. Each state is passed
// once. Only a new cycle is played again, for the period of its ordered pairs.
//
// Winnings rise with the holding, so if the most even start can be paid, no start ends. Then only
// the cycles matter, and those are found with no table. Their sums are in period_sums.cpp.
//
// Gain of the table over the descent, above doubling: 1.8 times at 2.01 over the totals to 10,000.
// There is none at 5/2.
#include "games/cribbage/census/fraction.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <utility>

#include "core/parallel.hpp"
#include "core/resumable.hpp"
#include "core/zeros.hpp"
#include "games/cribbage/census/cycles.hpp"
#include "games/cribbage/census/linear.hpp"
#include "games/cribbage/census/period_sums.hpp"
#include "games/cribbage/census/queue.hpp"
#include "games/cribbage/census/successors.hpp"

namespace parlour::cribbage {
namespace {

// For the sums an entry holds a period, of up to twice the states. If some start ends, flags take
// two of its bits, and three for the sums.
bool fits_narrow_entries(const Stakes& stakes, int64_t total, bool with_sums) {
  const int bits = !some_start_ends(stakes, total) ? 31 : with_sums ? 28 : 30;
  return states_to_walk(stakes, total).size() + 2 < int64_t{1} << bits;
}

// Each walk depends on those before it, so they have one thread.
template <class Entry>
struct StateTable {
  explicit StateTable(int64_t size) : entries(size) {}

  template <class Walk>
  void walk(int64_t walks, const Resumable& work, Pacer& pacer, const Walk& walk_from) {
    while (walked < walks) {
      const int64_t end = std::min(walked + census_stride, walks);
      for (int64_t i = walked; i < end; ++i) walk_from(i);
      pacer.step(end - std::exchange(walked, end));
      work.safe_point();
    }
  }

  void visit(State& state) { state(walked, entries.all()); }

  Zeros<Entry> entries;
  int64_t walked = 0;
};

// The states from which the richer player falls to no more than the state itself. If no start ends,
// the least state of every cycle follows one of them, unless its winner gains nothing.
Range states_before_a_fall(const Stakes& stakes, int64_t total) {
  const auto [numerator, denominator] = stakes.multiplier;
  const int128_t too_little = int128_t{total} * denominator - stakes.rounding_offset() - 1;
  return {static_cast<int64_t>(too_little / (int128_t{numerator} + denominator)) + 1,
          total / 2 + 1};
}

// Of n plays that start above the lowest states, about one lasts n games, up to a cycle's length.
double games_to_find_cycles(const Stakes& stakes, int64_t total) {
  const auto plays = static_cast<double>(states_before_a_fall(stakes, total).size() + 1);
  // Near a multiplier of 1 play swings about a fixed point, and soon falls.
  const double mixing = std::min(2.5 * (stakes.multiplier.to_double() - 1), 1.0);
  return plays * (4 + mixing * std::log(plays));
}

// The plays from the last n states take about as long as those from the n before them, so the
// stretches shrink towards the end. Gives their bounds.
std::vector<int64_t> stretches_of_equal_work(Range states) {
  constexpr int64_t least_size = 4 * CycleSearch::most_at_once;
  const int64_t stretches_to_halve = 1 + states.size() / 10'000'000;
  std::vector<int64_t> bounds{states.begin};
  for (int64_t left = states.size(); left > 0; bounds.push_back(states.end - left))
    left -= std::clamp(left / stretches_to_halve, std::min(least_size, left), left);
  return bounds;
}

Census find_cycles(const Stakes& stakes, int64_t total, const Poll& poll) {
  const RoundedLine grown = growth_of(stakes);
  const Range states = states_before_a_fall(stakes, total);
  const auto search = [&](Range some, std::span<const int64_t> known, Census& census,
                          const Poll& own, auto tell) {
    Pacer pacer(own, games_to_find_cycles(stakes, total) / CycleSearch::games_in_a_step,
                census_stride);
    const auto add = [&](int64_t least) {
      add_cycle<false>(grown, least, total, census, pacer);
      tell(least);
    };
    find_least_states_after({stakes, total, pacer, add, known}, some);
  };
  Census census{.cycle = total - 1, .longest_period = 1};
  if (states.size() < least_states_to_share) {
    search(states, {}, census, poll, [](int64_t /*least*/) {});
    return census;
  }

  const std::vector<int64_t> bounds = stretches_of_equal_work(states);
  std::array<int64_t, 8> latest{};  // of the least states that have been found
  int64_t next = 0;
  const Resumable work(poll, {"cycles", {}, key_numbers(stakes, total)},
                       [&](State& state) { state(next, census, latest); });
  std::mutex adding;
  work.for_each(next, std::ssize(bounds) - 1, poll, [&](int64_t i) {
    std::unique_lock lock(adding);
    std::array known = latest;
    lock.unlock();
    const std::array before = known;
    Census found;
    size_t count = 0;
    search({bounds[i], bounds[i + 1]}, before, found, poll.part(i, std::ssize(bounds)).held_at(0),
           [&](int64_t least) { known[count++ % known.size()] = least; });
    lock.lock();
    census.add_part(found);
    for (const int64_t least : std::span(known).first(std::min(count, known.size()))) {
      std::shift_right(latest.begin(), latest.end(), 1);
      latest[0] = least;
    }
  });
  return census;
}

template <class Entry, bool with_sums>
Census walk_endings(const Stakes& stakes, int64_t total, const Poll& poll) {
  // The top two bits tell what the others hold: a successor, or the games to the end.
  constexpr Entry on_path = (~Entry{0} >> 2) + 1;
  constexpr Entry bust = 2 * on_path;
  constexpr Entry cleared = 3 * on_path;
  // A state that cycles is marked as bust with no games, or for the sums with a third bit and its
  // period.
  constexpr Entry cycles = with_sums ? bust + on_path / 2 : bust;
  const auto is_cycling = [](Entry end) {
    return with_sums ? end >= cycles && end < cleared : end == cycles;
  };
  const Range states = states_to_walk(stakes, total);
  StateTable<Entry> whole(states.size() + 2);
  Entry* const table = whole.entries.data();
  Pacer pacer(poll, 3 * static_cast<double>(states.size()), census_stride);
  const RoundedLine grown = growth_of(stakes);

  // Of the states that end at once, only the least can clear the loser.
  Census census{.longest_ending = 1};
  const bool can_clear = stakes.grown<int128_t>(states.end) == total;
  if (can_clear) census.cleared = 2 * states.end == total ? 1 : 2;
  table[states.size()] = (can_clear ? cleared : bust) + 1;
  table[states.size() + 1] = bust + 1;
  if (with_sums) census.sums.games = total - 1 - 2 * states.size();

  const Resumable work(states.size() < least_states_to_share ? poll.unsaved() : poll,
                       {"endings", {}, key_numbers(stakes, total)},
                       [&](State& state) { state(census, pacer, whole); });
  if (!work.was_loaded()) fill_successors(stakes, total, states, states.size() + 1, table, poll);
  whole.walk(states.size(), work, pacer, [&](int64_t walked) {
    const int64_t start = states.size() - 1 - walked;
    if (table[start] >= on_path) return;
    auto state = static_cast<Entry>(start);
    Entry length = 0;
    Entry end = table[state];
    for (; end < on_path; end = table[state], ++length) {
      table[state] = end + on_path;
      state = end;
      pacer.step();
    }
    if (end < bust) {
      const int64_t period =
          add_cycle<with_sums>(grown, states.begin + state, total, census, pacer);
      end = cycles + static_cast<Entry>(with_sums ? period : 0);
    }
    const int64_t starts = 2 * static_cast<int64_t>(length);
    if (is_cycling(end)) {
      census.cycle += starts;
      if (with_sums) census.sums.periods += int128_t{starts} * (end - cycles);
    } else {
      census.cleared += end >= cleared ? starts : 0;
      census.longest_ending = std::max<int64_t>(census.longest_ending, end % on_path + length);
      if (with_sums) census.sums.games += int128_t{length} * (2 * (end % on_path) + length + 1);
    }
    for (state = static_cast<Entry>(start); length > 0; --length) {
      const Entry next = table[state] - on_path;
      table[state] = is_cycling(end) ? end : end + length;
      state = next;
      pacer.step();
    }
  });
  return census;
}

}  // namespace

double fraction_census_bytes(const Stakes& stakes, int64_t total, bool with_sums) {
  if (!with_sums && !some_start_ends(stakes, total)) return 0;
  const int64_t states = states_to_walk(stakes, total).size();
  const double entry = fits_narrow_entries(stakes, total, with_sums) ? 4 : 8;
  const double climb =
      with_sums && !some_start_ends(stakes, total) ? ShrinkingQueue::bytes_for_a_member : 0;
  return (entry + climb) * static_cast<double>(states);
}

double fraction_census_nanoseconds(const Stakes& stakes, int64_t total, bool with_sums) {
  if (!with_sums && !some_start_ends(stakes, total)) {
    return 1000 + 0.25 * games_to_find_cycles(stakes, total);
  }
  const auto states = static_cast<double>(states_to_walk(stakes, total).size());
  return 100 + states * (states < 1e6 ? 6 : 20);
}

template <class Entry>
Census fraction_census_in(const Stakes& stakes, int64_t total, bool with_sums, const Poll& poll) {
  if (!some_start_ends(stakes, total)) {
    return with_sums ? sum_many_periods<Entry>(stakes, total, poll)
                     : find_cycles(stakes, total, poll);
  }
  return with_sums ? walk_endings<Entry, true>(stakes, total, poll)
                   : walk_endings<Entry, false>(stakes, total, poll);
}
template Census fraction_census_in<uint32_t>(const Stakes&, int64_t, bool, const Poll&);
template Census fraction_census_in<uint64_t>(const Stakes&, int64_t, bool, const Poll&);

Census fraction_census(const Stakes& stakes, int64_t total, bool with_sums, const Poll& poll) {
  if (with_sums && !some_start_ends(stakes, total) &&
      states_to_walk(stakes, total).size() < least_states_to_share)
    return sum_few_periods(stakes, total, poll);
  return fits_narrow_entries(stakes, total, with_sums)
             ? fraction_census_in<uint32_t>(stakes, total, with_sums, poll)
             : fraction_census_in<uint64_t>(stakes, total, with_sums, poll);
}

}  // namespace parlour::cribbage
