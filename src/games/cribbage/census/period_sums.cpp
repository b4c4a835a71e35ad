// The states in which the richer player can land get a table, with the period of the cycle that
// each reaches. The smaller holdings climb to those.
//
// A large table is ReachedPeriods, which threads share. A small one begins with each state's
// successor. A walk follows those until it meets an earlier walk, or its own path and so a new
// cycle, and marks the entries that it passed. So no game is played twice, but there is only one
// thread.
//
// Gain of the small table: 1.3 times for mean_period at 3/2 over the totals to 20,000.
#include "games/cribbage/census/period_sums.hpp"

#include "games/cribbage/census/climbs.hpp"
#include "games/cribbage/census/reached_periods.hpp"
#include "games/cribbage/census/successors.hpp"

namespace parlour::cribbage {
namespace {

// Adds to the census the periods of the holdings that climb to the table.
template <class PeriodOf>
std::unique_ptr<Climbs> climbs_to(const Stakes& stakes, Range states, const PeriodOf& period_of,
                                  Census& census, Pacer& pacer) {
  return climbs_below(stakes, states.begin, [&, states](auto arrivals, auto lengths) {
    uint128_t some = 0;
    for (size_t i = 0; i < arrivals.size(); ++i)
      some += uint128_t{period_of(states.begin + arrivals[i])} * static_cast<uint64_t>(lengths[i]);
    census.sums.periods += static_cast<int128_t>(some);
    pacer.step(std::ssize(arrivals));
  });
}

// From the periods of the states to those of the starts. A tie is one start, and every other state
// is two. An odd total has no tie, and may have an empty table.
template <class PeriodOf>
Census for_all_starts(Census census, const Stakes& stakes, int64_t total,
                      const PeriodOf& period_of) {
  const int64_t stuck = stuck_holdings(stakes, states_to_walk(stakes, total).begin);
  const int64_t of_tie = total % 2 == 0 ? static_cast<int64_t>(period_of(total / 2)) : 0;
  census.add_part({.cycle = total - 1, .longest_period = 1});
  census.sums.periods = 2 * (census.sums.periods + stuck) - of_tie;
  census.sums.cycles += 2 * stuck;
  return census;
}

}  // namespace

Census sum_few_periods(const Stakes& stakes, int64_t total, const Poll& poll) {
  constexpr uint32_t passed = 1U << 31;        // the other bits tell by which walk
  constexpr uint32_t has_period = passed / 2;  // or, with this bit too, the period
  const Range states = states_to_walk(stakes, total);
  Zeros<uint32_t> entries(states.size());
  uint32_t* const table = entries.data();
  const auto period_of = [&](int64_t state) { return table[state - states.begin] % has_period; };
  Pacer pacer(poll);
  const RoundedLine grown = growth_of(stakes);

  Census census;
  fill_successors(stakes, total, states, states.size(), table, poll);
  int64_t periods = 0;
  for (uint32_t start = 0; start < states.size(); ++start) {
    const uint32_t this_walk = passed | start;
    uint32_t state = start;
    uint32_t entry = table[state];
    for (; entry < passed; entry = table[state]) {
      table[state] = this_walk;
      state = entry;
    }
    if (entry == this_walk) {
      const int64_t period = add_cycle<true>(grown, states.begin + state, total, census, pacer);
      table[start] = passed | has_period | static_cast<uint32_t>(period);
    } else {
      // Each earlier walk has left its period where it began.
      table[start] = table[(entry & has_period) != 0 ? state : entry - passed];
    }
    periods += table[start] % has_period;
  }
  census.sums.periods = periods;
  climbs_to(stakes, states, period_of, census, pacer)->follow({});
  return for_all_starts(census, stakes, total, period_of);
}

template <class Entry>
Census sum_many_periods(const Stakes& stakes, int64_t total, const Poll& poll) {
  constexpr double share_of_walks = 0.8;
  const Range states = states_to_walk(stakes, total);
  ReachedPeriods<Entry> table(stakes, total, states);
  const auto period_of = [&](int64_t state) { return table.period_of(state); };
  Census census;
  const double rough_climbs =
      (stakes.multiplier.to_double() - 1) * static_cast<double>(states.begin);
  Pacer climbing(poll.between(share_of_walks, 1), rough_climbs, census_stride);
  const std::unique_ptr<Climbs> climbs = climbs_to(stakes, states, period_of, census, climbing);

  bool is_walked = false;
  int64_t next = 0;
  const Resumable work(poll, {"walks", {}, key_numbers(stakes, total)}, [&](State& state) {
    state(is_walked, next, census, table, climbing, *climbs);
  });
  const int64_t pieces = is_walked ? 0 : divide_up(states.size(), census_stride);
  const Poll walking = poll.between(0, share_of_walks);
  add_parts(census, work, next, pieces, walking, [&](int64_t piece) {
    const int64_t end = states.end - piece * census_stride;
    Pacer pacer(walking.part(piece, pieces));
    return table.walk_from({std::max(end - census_stride, states.begin), end}, pacer);
  });
  is_walked = true;
  climbs->follow(work);
  return for_all_starts(census, stakes, total, period_of);
}

template Census sum_many_periods<uint32_t>(const Stakes&, int64_t, const Poll&);
template Census sum_many_periods<uint64_t>(const Stakes&, int64_t, const Poll&);

}  // namespace parlour::cribbage
