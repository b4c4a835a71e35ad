// The kernels of the take studies beside the literal rules, on one thread and with no storage.
// "items" are sets for the census and the periods of many sets, and piles for the rest.
#include <benchmark/benchmark.h>

#include "games/take/census/census.hpp"
#include "games/take/fairness/win_chances.hpp"
#include "games/take/search/period_search.hpp"
#include "games/take/table/table.hpp"
#include "games/take/table/winning_moves.hpp"

#include <numeric>

namespace parlour::take {
namespace {

constexpr int64_t max_piles = 1'000'000'000;

// The arguments are a Sequence, the largest move and, where it applies, the number of moves.
Sequence sequence_of(const benchmark::State& state) {
  return static_cast<Sequence>(state.range(0));
}
SetSizes sizes_in(const benchmark::State& state) { return {state.range(1), state.range(2)}; }

// Each round draws the small moves afresh, and leaves the greatest `open_moves` open.
Family random_family(int64_t largest, int open_moves, uint64_t round) {
  const MoveBits smaller = bit_of(largest) - 1;
  const MoveBits fixed = smaller >> open_moves;
  return {bit_of(largest) | (mix(round) & fixed), smaller & ~fixed};
}

void census_of_families(benchmark::State& state) {
  const int open_moves = sequence_of(state) == Sequence::grundy ? 16 : 20;
  int64_t sets = 0;
  for ([[maybe_unused]] auto round : state) {
    const Family family = random_family(state.range(1), open_moves, sets);
    sets += census_of(family, sequence_of(state), max_piles, never_stop).sets;
  }
  state.SetItemsProcessed(sets);
}

void census_literal(benchmark::State& state) {
  int64_t sets = 0;
  for ([[maybe_unused]] auto round : state) {
    const Moves moves = moves_of(random_family(state.range(1), 0, sets++).moves);
    benchmark::DoNotOptimize(literal_periodicity(moves, sequence_of(state), max_piles));
  }
  state.SetItemsProcessed(sets);
}

const std::vector<std::vector<int64_t>> census_sizes{{0, 2}, {24, 28, 30, 31, 33, 37}};
BENCHMARK(census_of_families)->ArgNames({"sequence", "largest"})->ArgsProduct(census_sizes);
BENCHMARK(census_literal)->ArgNames({"sequence", "largest"})->ArgsProduct(census_sizes);

Range random_numbers(SetSizes sizes, int64_t count, uint64_t round) {
  const int64_t starts = CensusSets{sizes}.count().value_or(count) - count + 1;
  const auto first = static_cast<int64_t>(mix(round) % starts);
  return {first, first + count};
}

// In lanes up to a largest move of 127 for who wins or 128 for Grundy values, and in rows beyond.
void periods_set_by_set(benchmark::State& state) {
  int64_t sets = 0;
  for ([[maybe_unused]] auto round : state) {
    const Stretch stretch{{sizes_in(state)}, random_numbers(sizes_in(state), 1024, sets)};
    sets += census_of(stretch, sequence_of(state), max_piles, never_stop).sets;
  }
  state.SetItemsProcessed(sets);
}

void periods_literal(benchmark::State& state) {
  int64_t sets = 0;
  for ([[maybe_unused]] auto round : state) {
    const Moves moves =
        CensusSets{sizes_in(state)}.at(random_numbers(sizes_in(state), 1, sets++).begin);
    benchmark::DoNotOptimize(literal_periodicity(moves, sequence_of(state), max_piles));
  }
  state.SetItemsProcessed(sets);
}

const std::vector<std::vector<int64_t>> period_sizes{{0, 2}, {51, 52, 127, 129, 500}, {3, 4, 8}};
BENCHMARK(periods_set_by_set)
    ->ArgNames({"sequence", "largest", "moves"})
    ->ArgsProduct(period_sizes);
BENCHMARK(periods_literal)->ArgNames({"sequence", "largest", "moves"})->ArgsProduct(period_sizes);

// No period shows within these piles. Who wins goes in strides up to a largest move of 1,024, and
// all else along a row.
void one_long_search(benchmark::State& state) {
  constexpr int64_t searched = 10'000'000;
  Moves moves{7, 32, 38, 63, 70};
  for (int64_t& move : moves) move *= state.range(1) / 70;  // which stretches the period alike
  for ([[maybe_unused]] auto round : state) {
    if (search_period(moves, sequence_of(state), searched, never_stop).decided()) {
      state.SkipWithError("this set has a short period");
    }
  }
  state.SetItemsProcessed(state.iterations() * searched);
}
BENCHMARK(one_long_search)
    ->ArgNames({"sequence", "largest"})
    ->ArgsProduct({{0, 2}, {70, 140, 280, 560, 1120}});

constexpr int64_t piles = 1 << 16;

template <class Table>
void squares_table(benchmark::State& state) {
  const TableShape shape{moves_up_to("squares", piles), sequence_of(state), piles, 0,
                         SetKind::polynomial};
  for ([[maybe_unused]] auto round : state) {
    benchmark::DoNotOptimize(Table(shape, never_stop).at(piles - 1));
  }
  state.SetItemsProcessed(state.iterations() * piles);
}
BENCHMARK(squares_table<WinsTable>)->ArgName("sequence")->Arg(0);
BENCHMARK(squares_table<GrundyTable>)->ArgName("sequence")->Arg(2);

void primes_table(benchmark::State& state) {
  const TableShape shape{moves_up_to("primes", piles - 1), sequence_of(state), piles, 0,
                         SetKind::primes};
  for ([[maybe_unused]] auto round : state) {
    benchmark::DoNotOptimize(GrundyTable(shape, never_stop).at(piles - 1));
  }
  state.SetItemsProcessed(state.iterations() * piles);
}
BENCHMARK(primes_table)->ArgName("sequence")->Arg(0)->Arg(2);

// These are long enough for far moves.
void long_squares_sieve(benchmark::State& state) {
  const int64_t size = state.range(0);
  const TableShape shape{moves_up_to("squares", size), Sequence::wins, size, 0,
                         SetKind::polynomial};
  for ([[maybe_unused]] auto round : state) {
    benchmark::DoNotOptimize(WinsTable(shape, never_stop).at(size - 1));
  }
  state.SetItemsProcessed(state.iterations() * size);
}
BENCHMARK(long_squares_sieve)->Arg(1 << 20)->Arg(1 << 23);

void least_winning_moves(benchmark::State& state, const char* set) {
  const WinsTable wins({moves_up_to(set, piles - 1), Sequence::wins, piles, 0, kind_of(set)},
                       never_stop);
  std::vector<int64_t> all(piles);
  std::iota(all.begin(), all.end(), 0);
  std::vector<int32_t> moves(piles);
  Pacer pacer;
  for ([[maybe_unused]] auto round : state) {
    WinningMoves(wins).find<int32_t>(all, moves, pacer);
    benchmark::DoNotOptimize(moves.back());
  }
  state.SetItemsProcessed(state.iterations() * piles);
}
BENCHMARK_CAPTURE(least_winning_moves, squares, "squares");
BENCHMARK_CAPTURE(least_winning_moves, primes, "primes");

void squares_literal(benchmark::State& state) {
  const Moves moves = moves_up_to("squares", piles);
  for ([[maybe_unused]] auto round : state) {
    benchmark::DoNotOptimize(literal_values(moves, sequence_of(state), piles));
  }
  state.SetItemsProcessed(state.iterations() * piles);
}
BENCHMARK(squares_literal)->ArgName("sequence")->Arg(0)->Arg(2);

void chances(benchmark::State& state) {
  for ([[maybe_unused]] auto round : state) {
    benchmark::DoNotOptimize(WinChances({1, 3, 4}, Convention::normal, {0.1, 0.2}).at(piles - 1));
  }
  state.SetItemsProcessed(state.iterations() * piles);
}
BENCHMARK(chances);

void chances_literal(benchmark::State& state) {
  for ([[maybe_unused]] auto round : state) {
    benchmark::DoNotOptimize(literal_win_chances({1, 3, 4}, Convention::normal, {0.1, 0.2}, piles));
  }
  state.SetItemsProcessed(state.iterations() * piles);
}
BENCHMARK(chances_literal);

}  // namespace
}  // namespace parlour::take
