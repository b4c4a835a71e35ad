// The kernels of jenga.random, jenga.exact and jenga.fairness, beside the literal rules.
#include <benchmark/benchmark.h>

#include <vector>

#include "games/jenga/exact/densities.hpp"
#include "games/jenga/exact/lengths.hpp"
#include "games/jenga/fairness/game_tree.hpp"
#include "games/jenga/random/tallies.hpp"
#include "games/jenga/turn_statistics.hpp"

namespace parlour::jenga {
namespace {

enum class Method { literal_rules, lengths, lengths_and_rows };

// The arguments are the starting rows and the towers a call. An iteration is one tower.
void random_towers(benchmark::State& state, Method method, Policy policy, Fraction side_chance) {
  const RandomPoint point(state.range(0), policy, side_chance, StreamKey::of("benchmark"));
  std::vector<int64_t> histogram(6 * point.rows + 1);
  RowTally rows(point.rows);
  const int64_t stride = divide_up(state.range(1), 64) * 64;
  int64_t first = 0;
  while (state.KeepRunningBatch(state.range(1))) {
    const Range range{first, first + state.range(1)};
    if (method == Method::literal_rules) tally_literally(point, range, {histogram}, &rows);
    if (method == Method::lengths) tally_lengths(point, range, {histogram});
    if (method == Method::lengths_and_rows) tally_lengths_and_rows(point, range, {histogram}, rows);
    benchmark::DoNotOptimize(histogram.data());
    first += stride;
  }
  state.SetItemsProcessed(state.iterations());
}

void heights(benchmark::internal::Benchmark* cases) {
  cases->Args({2, 8192})
      ->Args({17, 8192})
      ->Args({17, 1})
      ->Args({85, 8192})
      ->Args({86, 8192})
      ->Args({299, 2048});
}

constexpr Fraction usual{2, 3};
BENCHMARK_CAPTURE(random_towers, literal_rules, Method::literal_rules, Policy::block, usual)
    ->Args({2, 64})
    ->Args({17, 64})
    ->Args({299, 1});
BENCHMARK_CAPTURE(random_towers, lengths, Method::lengths, Policy::block, usual)->Apply(heights);
BENCHMARK_CAPTURE(random_towers, rows, Method::lengths_and_rows, Policy::block, usual)
    ->Apply(heights);
BENCHMARK_CAPTURE(random_towers, rows_policy_row, Method::lengths_and_rows, Policy::row, usual)
    ->Args({17, 8192});
BENCHMARK_CAPTURE(random_towers, rows_policy_remaining, Method::lengths_and_rows, Policy::remaining,
                  usual)
    ->Args({17, 8192});
BENCHMARK_CAPTURE(random_towers, rows_policy_remaining_odd_chance, Method::lengths_and_rows,
                  Policy::remaining, Fraction{667, 1000})
    ->Args({17, 8192});

// The argument is the towers of each point. An iteration is one point.
void few_towers(benchmark::State& state) {
  constexpr int64_t rows = 17;
  std::vector<int64_t> histogram(6 * rows + 1);
  std::vector<FewTowers> points;
  for (uint64_t key = 0; key < 512; ++key)
    points.push_back({{rows, Policy::block, usual, {key, 0}}, {0, state.range(0)}, {histogram}});
  while (state.KeepRunningBatch(std::ssize(points))) {
    tally_lengths(points);
    benchmark::DoNotOptimize(histogram.data());
  }
}
BENCHMARK(few_towers)->Arg(1)->Arg(FewTowers::most);

void moments_of_one_tower(benchmark::State& state) {
  std::vector<int64_t> histogram(103);
  histogram[61] = 1;
  while (state.KeepRunning()) benchmark::DoNotOptimize(turn_moments("mean_turns", histogram));
}
BENCHMARK(moments_of_one_tower);

// From here on the argument is the starting rows.
void exact_lengths(benchmark::State& state) {
  std::vector<double> chances(6 * state.range(0) + 1);
  while (state.KeepRunning()) {
    find_length_chances({state.range(0), Policy::block, usual}, chances);
    benchmark::DoNotOptimize(chances.data());
  }
}
BENCHMARK(exact_lengths)->Arg(17)->Arg(999)->Arg(9999)->Unit(benchmark::kMicrosecond);

void exact_densities(benchmark::State& state) {
  while (state.KeepRunning()) {
    benchmark::DoNotOptimize(
        find_row_densities({state.range(0), Policy::block, usual}, never_stop));
  }
}
BENCHMARK(exact_densities)->Arg(17)->Arg(99)->Unit(benchmark::kMicrosecond);

constexpr RandomMoveRates rates{0.1, 0.2};

void fairness_literal_rules(benchmark::State& state) {
  while (state.KeepRunning()) {
    benchmark::DoNotOptimize(GameTree(rates).chance_of_player_to_move({state.range(0)}));
  }
}
BENCHMARK(fairness_literal_rules)->Arg(17)->Unit(benchmark::kMicrosecond);

void fairness_chances(benchmark::State& state) {
  while (state.KeepRunning()) {
    benchmark::DoNotOptimize(first_player_win_chances(state.range(0), rates, never_stop));
  }
}
BENCHMARK(fairness_chances)->Arg(17)->Arg(199)->Unit(benchmark::kMicrosecond);

void fairness_grundy(benchmark::State& state) {
  while (state.KeepRunning()) benchmark::DoNotOptimize(grundy_values(state.range(0), never_stop));
}
BENCHMARK(fairness_grundy)->Arg(199)->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace parlour::jenga
