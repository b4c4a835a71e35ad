// The solver of cribbage.map and cribbage.random beside the literal rules, on one thread and with
// no storage. Each case is a rectangle of starts; "items" are starts.
#include <benchmark/benchmark.h>

#include <string>

#include "games/cribbage/random/starts.hpp"
#include "games/cribbage/solver/solver.hpp"
#include "study/plan.hpp"

namespace parlour::cribbage {
namespace {

constexpr int64_t max_games = 10'000;

struct Rectangle {
  const char* name;
  Stakes stakes;
  int64_t first_a;
  int64_t rows;
  int64_t first_b;
  int64_t columns;
  int64_t b_step = 1;

  int64_t size() const { return rows * columns; }
  int64_t largest_total() const { return first_a + rows - 1 + first_b + (columns - 1) * b_step; }
};

constexpr int64_t huge = int64_t{1} << 61;
constexpr std::array rectangles{
    Rectangle{"doubling", {{2}}, 1, 4000, 1, 4000},
    Rectangle{"doubling_long_row", {{2}}, 1, 1, 2'900'000, 100'000},
    Rectangle{"doubling_huge_row", {{2}}, 1, 1, huge, 2000},
    Rectangle{"doubling_strided", {{2}}, 2000, 32, 1, 1000, 7},
    Rectangle{"doubling_past_table", {{2}}, 1 << 25, 1000, 1 << 25, 1000},
    Rectangle{"doubling_huge", {{2}}, huge, 100, huge / 3, 100},
    Rectangle{"tripling", {{3}}, 15'000, 200, 1, 30'000},
    Rectangle{"tripling_huge", {{3}}, huge / 5, 40, 1, 30'000, huge / 30'000},
    Rectangle{"five_halves", {{5, 2}, Rounding::nearest}, 15'000, 200, 1, 30'000},
    Rectangle{
        "many_digits", {{2'718'281'828'459'045, 999'999'999'999'999}}, 15'000, 200, 1, 30'000},
    Rectangle{"twenty_one_tenths", {{21, 10}, Rounding::up}, 1500, 100, 1, 3000},
    Rectangle{"three_halves", {{3, 2}}, 500, 100, 1, 1000},
    Rectangle{"three_halves_doubles", {{3, 2}}, 2'000'000, 4, 2'000'000, 256},
    Rectangle{"three_halves_huge", {{3, 2}}, huge, 1, huge / 3, 256},
};

// As a block of a map does it: one solver, a tile at a time.
void by_the_solver(benchmark::State& state, const Rectangle& starts, Detail detail) {
  const PeriodTable periods(
      starts.largest_total() <= PeriodTable::most_totals ? starts.largest_total() : 1 << 16);
  const int64_t tile_rows = Plan::usual_chunk_size / starts.columns;
  for ([[maybe_unused]] auto round : state) {
    Solver solver(max_games, detail, periods);
    for (int64_t top = 0; top < starts.rows; top += tile_rows) {
      const int64_t rows = std::min(tile_rows, starts.rows - top);
      solver.fates.reset(rows * starts.columns);
      solver.use(starts.stakes, starts.largest_total(), {0, rows * starts.columns});
      for (int64_t row = 0; row < rows; ++row) {
        solver.add({.fixed = starts.first_a + top + row,
                    .first = starts.first_b,
                    .step = starts.b_step,
                    .size = starts.columns,
                    .position = row * starts.columns});
      }
      solver.finish();
      benchmark::DoNotOptimize(solver.fates);
    }
  }
  state.SetItemsProcessed(state.iterations() * starts.size());
}

// One row stands for the rectangle.
void by_the_rules(benchmark::State& state, const Rectangle& starts) {
  for ([[maybe_unused]] auto round : state) {
    for (int64_t column = 0; column < starts.columns; ++column) {
      Fate fate = play(starts.first_a + starts.rows / 2, starts.first_b + column * starts.b_step,
                       starts.stakes, max_games);
      benchmark::DoNotOptimize(fate);
    }
  }
  state.SetItemsProcessed(state.iterations() * starts.columns);
}

void random_tripling_by_the_solver(benchmark::State& state) {
  constexpr int64_t size = 16384;
  const StreamKey key = StreamKey::of("a point");
  Solver solver(max_games, {.games = true, .of_cycles = false}, PeriodTable::none());
  std::vector<int64_t> a(size);
  std::vector<int64_t> b(size);
  int64_t first = 0;
  for ([[maybe_unused]] auto round : state) {
    draw_starts(key, largest_amount, first += size, a, b);
    solver.fates.reset(size);
    solver.use({{3}}, 2 * largest_amount, {0, size});
    solver.add(a, b, 0);
    solver.finish();
    benchmark::DoNotOptimize(solver.fates);
  }
  state.SetItemsProcessed(state.iterations() * size);
}
BENCHMARK(random_tripling_by_the_solver);

void random_tripling_by_the_rules(benchmark::State& state) {
  const StreamKey key = StreamKey::of("a point");
  int64_t start = 0;
  for ([[maybe_unused]] auto round : state) {
    const auto [a, b] = random_start(key, largest_amount, ++start);
    Fate fate = play(a, b, {{3}});
    benchmark::DoNotOptimize(fate);
  }
  state.SetItemsProcessed(state.iterations());
}
BENCHMARK(random_tripling_by_the_rules);

[[maybe_unused]] const bool registered = [] {
  for (const Rectangle& starts : rectangles) {
    const std::string name = starts.name;
    benchmark::RegisterBenchmark((name + "/fates").c_str(), by_the_solver, starts, full_detail);
    benchmark::RegisterBenchmark((name + "/counts").c_str(), by_the_solver, starts, Detail{});
    benchmark::RegisterBenchmark((name + "/rules").c_str(), by_the_rules, starts);
  }
  return true;
}();

}  // namespace
}  // namespace parlour::cribbage
