// A start and its mirror image share one outcome, so a state here is the poorer holding. A table
// gives each state's successor. A walk follows the table until it meets a state that is settled, or
// its own path and so a new cycle, and overwrites the entries that it passed. Each state is passed
// once. Only a new cycle is played by the literal rules, for the period of its ordered pairs.
//
// Winnings rise with the holding, so if the most even start can be paid, no start ends. Then only
// the cycles matter, and the table need only cover the states in which the richer player can land.
#include "games/cribbage/census/fraction.hpp"

#include <memory>

namespace parlour::cribbage {
namespace {

constexpr int64_t largest_narrow_total = largest_int32 - 4;

// Polls once in so many steps, which keeps the loops that it serves tight.
class Pace {
 public:
  Pace(const Poll& poll, int64_t all_steps) : poll_(poll), all_steps_(all_steps) {}

  void step() {
    if (++steps_ % (1U << 18) == 0) [[unlikely]] {
      poll_(std::min(static_cast<double>(steps_) / static_cast<double>(all_steps_), 1.0));
    }
  }

 private:
  const Poll& poll_;
  int64_t all_steps_;
  uint64_t steps_ = 0;
};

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

// States are numbered from states.begin, and those past `last` count as `last`. The winnings are
// stepped along with their remainder, which saves a division for each.
template <class Entry>
void fill_successors(const Stakes& stakes, int64_t total, Range states, int64_t last, Entry* table,
                     Pace& pace) {
  const auto [numerator, denominator] = stakes.multiplier;
  const int64_t whole = numerator / denominator;
  const int64_t short_of_whole = denominator - numerator % denominator;
  const int128_t first = int128_t{states.begin} * numerator + stakes.rounding_offset();
  auto won = static_cast<int64_t>(first / denominator);
  auto remainder = static_cast<int64_t>(first % denominator);
  for (int64_t state = 0; state < states.size(); ++state) {
    table[state] = static_cast<Entry>(std::min(std::min(won, total - won) - states.begin, last));
    remainder -= short_of_whole;
    const int64_t no_carry = remainder >> 63;
    remainder += denominator & no_carry;
    won += whole + 1 + no_carry;
    pace.step();
  }
}

// For a start that is on a cycle, or whose mirror image is. Only a cycle through a tie has no
// mirror image, and both starts lead to that tie.
int64_t period_from(const Stakes& stakes, int64_t start, int64_t total, Pace& pace) {
  int128_t a = start;
  for (int64_t period = 1;; ++period) {
    a = stakes.after_game<int128_t>(a, total);
    if (a == start) return period;
    if (2 * a == total) {
      start = total / 2;
      period = 0;
    }
    pace.step();
  }
}

template <class Entry>
Census walk_cycles(const Stakes& stakes, int64_t total, const Poll& poll) {
  constexpr Entry passed = ~(~Entry{0} >> 1);  // the other bits tell by which walk
  const Range states = states_to_walk(stakes, total);
  const auto table = std::make_unique_for_overwrite<Entry[]>(states.size());
  Pace pace(poll, 3 * states.size());
  fill_successors(stakes, total, states, states.size(), table.get(), pace);

  Census census{.cycle = total - 1, .longest_period = 1};
  for (int64_t start = 0; start < states.size(); ++start) {
    pace.step();
    const Entry this_walk = passed | static_cast<Entry>(start);
    auto state = static_cast<Entry>(start);
    Entry entry = table[state];
    for (; entry < passed; entry = table[state]) {
      table[state] = this_walk;
      state = entry;
      pace.step();
    }
    if (entry == this_walk) {
      const int64_t period = period_from(stakes, states.begin + state, total, pace);
      census.longest_period = std::max(census.longest_period, period);
    }
  }
  return census;
}

template <class Entry>
Census walk_endings(const Stakes& stakes, int64_t total, const Poll& poll) {
  // The top two bits tell what the others hold: a successor, or the games to the end.
  constexpr Entry on_path = (~Entry{0} >> 2) + 1;
  constexpr Entry bust = 2 * on_path;
  constexpr Entry cleared = 3 * on_path;
  constexpr Entry cycles = bust;  // with no games
  const Range states = states_to_walk(stakes, total);
  const auto table = std::make_unique_for_overwrite<Entry[]>(states.size() + 2);
  Pace pace(poll, 3 * states.size());
  fill_successors(stakes, total, states, states.size() + 1, table.get(), pace);

  // Of the states that end at once, only the least can clear the loser.
  Census census{.longest_ending = 1};
  const bool can_clear = stakes.grown<int128_t>(states.end) == total;
  if (can_clear) census.cleared = 2 * states.end == total ? 1 : 2;
  table[states.size()] = (can_clear ? cleared : bust) + 1;
  table[states.size() + 1] = bust + 1;

  for (int64_t start = states.size(); start-- > 0;) {
    if (table[start] >= on_path) continue;
    auto state = static_cast<Entry>(start);
    Entry length = 0;
    Entry end = table[state];
    for (; end < on_path; end = table[state], ++length) {
      table[state] = end + on_path;
      state = end;
      pace.step();
    }
    if (end < bust) {
      const int64_t period = period_from(stakes, states.begin + state, total, pace);
      census.longest_period = std::max(census.longest_period, period);
      end = cycles;
    }
    const int64_t starts = 2 * static_cast<int64_t>(length);
    if (end == cycles) {
      census.cycle += starts;
    } else {
      census.cleared += end >= cleared ? starts : 0;
      census.longest_ending = std::max<int64_t>(census.longest_ending, end % on_path + length);
    }
    for (state = static_cast<Entry>(start); length > 0; --length) {
      const Entry next = table[state] - on_path;
      table[state] = end == cycles ? end : end + length;
      state = next;
      pace.step();
    }
  }
  return census;
}

}  // namespace

double fraction_census_bytes(const Stakes& stakes, int64_t total) {
  const size_t width = total <= largest_narrow_total ? sizeof(uint32_t) : sizeof(uint64_t);
  return static_cast<double>(width * states_to_walk(stakes, total).size());
}

template <class Entry>
Census fraction_census_in(const Stakes& stakes, int64_t total, const Poll& poll) {
  return some_start_ends(stakes, total) ? walk_endings<Entry>(stakes, total, poll)
                                        : walk_cycles<Entry>(stakes, total, poll);
}
template Census fraction_census_in<uint32_t>(const Stakes&, int64_t, const Poll&);
template Census fraction_census_in<uint64_t>(const Stakes&, int64_t, const Poll&);

Census fraction_census(const Stakes& stakes, int64_t total, const Poll& poll) {
  return total <= largest_narrow_total ? fraction_census_in<uint32_t>(stakes, total, poll)
                                       : fraction_census_in<uint64_t>(stakes, total, poll);
}

}  // namespace parlour::cribbage
