// A start and its mirror image share one outcome, so a state here is the poorer holding. A table
// gives each state's successor. A walk follows the table until it meets a state that is settled, or
// its own path and so a new cycle, and overwrites the entries that it passed. Each state is passed
// once. Only a new cycle is played again, for the period of its ordered pairs.
//
// Winnings rise with the holding, so if the most even start can be paid, no start ends. Then only
// the cycles matter, and those are found with no table. The sums do need one, in which the entry of
// a state that cycles also keeps its period. If no start ends, it need only cover the states in
// which the richer player can land.
//
// Gain of the table over the descent, above doubling: 1.8 times at 2.01 over the totals to 10,000.
// There is none at 5/2.
#include "games/cribbage/census/fraction.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <mutex>
#include <utility>

#include "core/parallel.hpp"
#include "core/resumable.hpp"
#include "core/zeros.hpp"
#include "games/cribbage/census/climbs.hpp"
#include "games/cribbage/census/cycles.hpp"
#include "games/cribbage/census/linear.hpp"
#include "games/cribbage/census/queue.hpp"

namespace parlour::cribbage {
namespace {

// Fewer take a few milliseconds at most.
constexpr int64_t least_states_to_share = 1 << 22;

bool some_start_ends(const Stakes& stakes, int64_t total) {
  return stakes.grown<int128_t>(total / 2) >= total;
}

// If some start ends, the states that do not end at once. If none does, those that can be on a
// cycle of more than one state: in such a cycle the lead changes hands, and the least state
// follows.
Range states_to_walk(const Stakes& stakes, int64_t total) {
  if (some_start_ends(stakes, total)) {
    const auto [numerator, denominator] = stakes.multiplier;
    const int128_t too_much = int128_t{total} * denominator - stakes.rounding_offset();
    return {1, static_cast<int64_t>((too_much - 1) / numerator) + 1};
  }
  return {total - static_cast<int64_t>(stakes.grown<int128_t>(total / 2)), total / 2 + 1};
}

// Flags take two bits of an entry. The sums need a third, and periods of up to twice the states.
bool fits_narrow_entries(int64_t states, bool with_sums) {
  return states + 2 < int64_t{1} << (with_sums ? 28 : 30);
}

// States are numbered from states.begin, and those past `last` count as `last`. The winnings are
// stepped along with their remainder, which saves a division for each.
template <class Entry>
void fill_some_successors(const Stakes& stakes, int64_t total, Range states, int64_t last,
                          Entry* table, Range some) {
  const int64_t numerator = stakes.multiplier.numerator;
  const int64_t denominator = stakes.multiplier.denominator;
  const int64_t whole = numerator / denominator;
  const int64_t short_of_whole = denominator - numerator % denominator;
  const int128_t first = int128_t{states.begin + some.begin} * numerator + stakes.rounding_offset();
  auto won = static_cast<int64_t>(first / denominator);
  auto remainder = static_cast<int64_t>(first % denominator);
  for (int64_t state = some.begin; state < some.end; ++state) {
    table[state] = static_cast<Entry>(std::min(std::min(won, total - won) - states.begin, last));
    remainder -= short_of_whole;
    const int64_t no_carry = remainder >> 63;
    remainder += denominator & no_carry;
    won += whole + 1 + no_carry;
  }
}

template <class Entry>
void fill_successors(const Stakes& stakes, int64_t total, Range states, int64_t last, Entry* table,
                     const Poll& poll) {
  constexpr int64_t piece = least_states_to_share;
  if (states.size() < piece)
    return fill_some_successors(stakes, total, states, last, table, {0, states.size()});
  for_each_in_parallel(divide_up(states.size(), piece), [&](int64_t i) {
    poll(0);
    fill_some_successors(stakes, total, states, last, table,
                         {i * piece, std::min((i + 1) * piece, states.size())});
  });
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

// Records a new cycle of states, and returns its period.
template <bool with_sums>
int64_t add_cycle(const RoundedLine& grown, int64_t state, int64_t total, Census& census,
                  Pacer& pacer) {
  const auto [period, copies] = cycle_through(state, grown, total, pacer);
  census.longest_period = std::max(census.longest_period, period);
  if (with_sums) census.sums.cycles += copies;
  return period;
}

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

template <class Entry>
Entry period_in(Entry entry) {
  return entry & ~Entry{0} >> 2;
}

template <class Entry>
Census walk_cycles(const Stakes& stakes, int64_t total, const Poll& poll) {
  constexpr Entry passed = ~(~Entry{0} >> 1);  // the other bits tell by which walk
  constexpr Entry has_period = passed >> 1;    // or, with this bit too, the period
  const Range states = states_to_walk(stakes, total);
  StateTable<Entry> whole(states.size());
  Entry* const table = whole.entries.data();
  Pacer pacer(poll, 3 * static_cast<double>(states.size()), census_stride);
  const RoundedLine grown = growth_of(stakes);

  Census census{.cycle = total - 1, .longest_period = 1};
  int128_t periods = 0;
  const auto add_periods = [&](auto arrivals, auto lengths) {
    uint128_t some = 0;
    for (size_t i = 0; i < arrivals.size(); ++i)
      some += uint128_t{period_in(table[arrivals[i]])} * static_cast<uint64_t>(lengths[i]);
    periods += static_cast<int128_t>(some);
    pacer.step(std::ssize(arrivals));
  };
  const std::unique_ptr<Climbs> climbs = climbs_below(stakes, states.begin, add_periods);
  const Resumable work(states.size() < least_states_to_share ? poll.unsaved() : poll,
                       {"walks", {}, key_numbers(stakes, total)},
                       [&](State& state) { state(census, periods, pacer, whole, *climbs); });
  if (!work.was_loaded()) fill_successors(stakes, total, states, states.size(), table, poll);
  whole.walk(states.size(), work, pacer, [&](int64_t start) {
    const Entry this_walk = passed | static_cast<Entry>(start);
    auto state = static_cast<Entry>(start);
    Entry entry = table[state];
    for (; entry < passed; entry = table[state]) {
      table[state] = this_walk;
      state = entry;
      pacer.step();
    }
    if (entry == this_walk) {
      const int64_t period = add_cycle<true>(grown, states.begin + state, total, census, pacer);
      table[start] = passed | has_period | static_cast<Entry>(period);
    } else {
      // Each earlier walk has left its period where it began.
      table[start] = table[(entry & has_period) != 0 ? state : entry - passed];
    }
    periods += period_in(table[start]);
  });

  climbs->follow(work);
  // A tie is one start, and every other state is two.
  const Entry of_tie = total % 2 == 0 ? period_in(table[states.size() - 1]) : 0;
  const int64_t stuck = stuck_holdings(stakes, states.begin);
  census.sums.periods = 2 * (periods + stuck) - of_tie;
  census.sums.cycles += 2 * stuck;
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
  const double entry = fits_narrow_entries(states, with_sums) ? 4 : 8;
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
    return with_sums ? walk_cycles<Entry>(stakes, total, poll) : find_cycles(stakes, total, poll);
  }
  return with_sums ? walk_endings<Entry, true>(stakes, total, poll)
                   : walk_endings<Entry, false>(stakes, total, poll);
}
template Census fraction_census_in<uint32_t>(const Stakes&, int64_t, bool, const Poll&);
template Census fraction_census_in<uint64_t>(const Stakes&, int64_t, bool, const Poll&);

Census fraction_census(const Stakes& stakes, int64_t total, bool with_sums, const Poll& poll) {
  return fits_narrow_entries(states_to_walk(stakes, total).size(), with_sums)
             ? fraction_census_in<uint32_t>(stakes, total, with_sums, poll)
             : fraction_census_in<uint64_t>(stakes, total, with_sums, poll);
}

}  // namespace parlour::cribbage
