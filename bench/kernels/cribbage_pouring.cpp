// The kernels of cribbage.pouring and `cribbage solve`, beside the literal rules.
#include <benchmark/benchmark.h>

#include <numeric>

#include "games/cribbage/pouring/audit.hpp"
#include "games/cribbage/pouring/one_start.hpp"
#include "games/cribbage/pouring/pruned.hpp"

namespace parlour::cribbage {
namespace {

PouringCensus backwards(const PouringTotal& searched) {
  return search_backwards(searched, never_stop);
}

// The arguments are the multiplier, the players and the total. An item is a start.
void whole_total(benchmark::State& state, PouringCensus (*method)(const PouringTotal&)) {
  int64_t starts = 0;
  while (state.KeepRunning()) {
    const PouringCensus census = method({state.range(0), state.range(1), state.range(2)});
    starts += std::reduce(census.histogram.begin(), census.histogram.end(), census.never);
  }
  state.SetItemsProcessed(starts);
}

BENCHMARK_CAPTURE(whole_total, literal, pour_every_start)->Args({2, 3, 301})->Args({2, 4, 101});
BENCHMARK_CAPTURE(whole_total, backwards, backwards)
    ->Args({2, 3, 301})
    ->Args({2, 3, 8025})
    ->Args({2, 4, 101})
    ->Args({2, 4, 829})
    ->Args({2, 6, 181})
    ->Args({3, 4, 829});

// The arguments are the players, the last total and min_games. An iteration is one part of the
// search, and an item is one of the starts that it stands for.
void pruned(benchmark::State& state) {
  std::vector<int64_t> totals(state.range(1) - state.range(0) + 1);
  std::iota(totals.begin(), totals.end(), state.range(0));
  const PrunedSearch search(state.range(0), totals, state.range(2));
  TripleGames triples(totals.back());
  triples.fill(never_stop);
  for (int64_t done = 0; state.KeepRunning(); ++done) {
    auto hardest = search_pruned(search, done % search.parts, triples, never_stop);
    benchmark::DoNotOptimize(hardest);
  }
  double starts = 0;
  for (const int64_t total : totals) starts += rough_starts(search.players, total);
  state.counters["items_per_second"] = {starts / static_cast<double>(search.parts),
                                        benchmark::Counter::kIsIterationInvariantRate};
}

BENCHMARK(pruned)->Args({4, 829, 8})->Args({5, 444, 6})->Args({6, 335, 5});

void one_start(benchmark::State& state, Solution (*method)(const Purses&)) {
  while (state.KeepRunning()) {
    Solution solution = method({101, 295, 489});
    benchmark::DoNotOptimize(solution);
  }
}

Solution breadth_first(const Purses& start) { return shortest_solution(start, 2, largest_int64); }
Solution deepening(const Purses& start) { return shortest_doubling_solution(start, largest_int64); }

BENCHMARK_CAPTURE(one_start, literal, breadth_first);
BENCHMARK_CAPTURE(one_start, deepening, deepening);

}  // namespace
}  // namespace parlour::cribbage
