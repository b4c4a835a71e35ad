// The states of one total that a table must cover, and the state that follows each.
#pragma once

#include "core/parallel.hpp"
#include "games/cribbage/census/census.hpp"
#include "games/cribbage/census/cycles.hpp"

namespace parlour::cribbage {

// Fewer take a few milliseconds at most.
inline constexpr int64_t least_states_to_share = 1 << 22;

inline bool some_start_ends(const Stakes& stakes, int64_t total) {
  return stakes.grown<int128_t>(total / 2) >= total;
}

// If some start ends, the states that do not end at once. If none does, those that can be on a
// cycle of more than one state: in such a cycle the lead changes hands, and the least state
// follows.
inline Range states_to_walk(const Stakes& stakes, int64_t total) {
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

// Records a new cycle of states, and returns its period.
template <bool with_sums>
int64_t add_cycle(const RoundedLine& grown, int64_t state, int64_t total, Census& census,
                  Pacer& pacer) {
  const Cycle cycle = cycle_through(state, grown, total, pacer);
  cycle.add_to(census, with_sums);
  return cycle.period;
}

}  // namespace parlour::cribbage
