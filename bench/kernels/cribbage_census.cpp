// The kernels of cribbage.census and cribbage.survivors, beside the literal rules.
#include <benchmark/benchmark.h>

#include "games/cribbage/census/total.hpp"
#include "games/cribbage/survivors/listing.hpp"
#include "games/cribbage/survivors/search.hpp"

namespace parlour::cribbage {
namespace {

Census literal_rules(const TotalCensus& counted) {
  Census census;
  for (int64_t a = 1; a < counted.total; ++a)
    census.add(play(a, counted.total - a, counted.stakes), 1);
  return census;
}

Census kernel(const TotalCensus& counted) { return counted.run(never_stop); }

Census kernel_with_sums(const TotalCensus& counted) {
  return TotalCensus{counted.stakes, counted.total, true}.run(never_stop);
}

// The totals run on from the argument, so that no branch predictor learns one. An item is a start.
void census(benchmark::State& state, Census (*method)(const TotalCensus&), Stakes stakes) {
  const int64_t first = state.range(0);
  const int64_t spread = std::max<int64_t>(first / 8, 64);
  double starts = 0;
  for (int64_t done = 0; state.KeepRunning(); ++done) {
    const TotalCensus counted{stakes, first + done % spread};
    Census found = method(counted);
    benchmark::DoNotOptimize(found);
    starts += static_cast<double>(counted.total - 1);
  }
  state.counters["items_per_second"] = {starts, benchmark::Counter::kIsRate};
}

constexpr int64_t trillion = 1'000'000'000'000;
constexpr Stakes doubling{{2}};
constexpr Stakes tripling{{3}};
constexpr Stakes three_halves{{3, 2}};
constexpr Stakes three_halves_up{{3, 2}, Rounding::up};
constexpr Stakes root_of_two{{14'142'135'623'730'951, 10'000'000'000'000'000}};
constexpr Stakes just_above_one{{101, 100}};
constexpr Stakes just_above_two{{201, 100}};
constexpr Stakes five_halves{{5, 2}, Rounding::nearest};

BENCHMARK_CAPTURE(census, doubling_literal, literal_rules, doubling)->Arg(2)->Arg(1000);
BENCHMARK_CAPTURE(census, doubling, kernel, doubling)
    ->Arg(2)
    ->Arg(1000)
    ->Arg(trillion)
    ->Arg(largest_amount);
BENCHMARK_CAPTURE(census, tripling_literal, literal_rules, tripling)->Arg(2)->Arg(100'000);
BENCHMARK_CAPTURE(census, tripling, kernel, tripling)->Arg(2)->Arg(100'000)->Arg(trillion);
BENCHMARK_CAPTURE(census, times_100_past_doubles, kernel, Stakes{{100}})->Arg(largest_amount);
BENCHMARK_CAPTURE(census, three_halves_literal, literal_rules, three_halves)->Arg(2)->Arg(7000);
BENCHMARK_CAPTURE(census, three_halves, kernel, three_halves)->Arg(2)->Arg(7000)->Arg(10'000'000);
BENCHMARK_CAPTURE(census, three_halves_up, kernel, three_halves_up)->Arg(7000);
BENCHMARK_CAPTURE(census, root_of_two, kernel, root_of_two)->Arg(100'000)->Arg(100'000'000);
BENCHMARK_CAPTURE(census, five_halves_literal, literal_rules, five_halves)->Arg(2)->Arg(7000);
BENCHMARK_CAPTURE(census, five_halves, kernel, five_halves)
    ->Arg(2)
    ->Arg(7000)
    ->Arg(10'000'000)
    ->Arg(1'000'000'000);
BENCHMARK_CAPTURE(census, just_above_two, kernel, just_above_two)->Arg(100'000)->Arg(10'000'000);
BENCHMARK_CAPTURE(census, just_above_one, kernel, just_above_one)
    ->Arg(10'000'000)
    ->Arg(1'000'000'000);

BENCHMARK_CAPTURE(census, doubling_sums, kernel_with_sums, doubling)->Arg(1000)->Arg(trillion);
BENCHMARK_CAPTURE(census, tripling_sums, kernel_with_sums, tripling)->Arg(100'000)->Arg(trillion);
BENCHMARK_CAPTURE(census, three_halves_sums, kernel_with_sums, three_halves)
    ->Arg(7000)
    ->Arg(10'000'000)
    ->Arg(20'000'000);
BENCHMARK_CAPTURE(census, five_halves_sums, kernel_with_sums, five_halves)
    ->Arg(7000)
    ->Arg(10'000'000);
BENCHMARK_CAPTURE(census, just_above_one_sums, kernel_with_sums, just_above_one)
    ->Arg(10'000'000)
    ->Arg(1'000'000'000);

// All the totals up to the argument, with the filling of their table. An item is a total.
void doubling_range(benchmark::State& state) {
  while (state.KeepRunning()) {
    const PeriodTable periods(state.range(0));
    for (int64_t total = 2; total <= state.range(0); ++total) {
      Census found = TotalCensus{doubling, total}.run(never_stop, periods);
      benchmark::DoNotOptimize(found);
    }
  }
  state.SetItemsProcessed(state.iterations() * (state.range(0) - 1));
}
BENCHMARK(doubling_range)->Arg(100'000)->Arg(10'000'000);

// The arguments are the multiplier and max_total. An iteration is one part of the search, and an
// item is one of the totals that it stands for.
void survivors(benchmark::State& state) {
  const SearchCut search(state.range(0), state.range(1));
  const auto parts = static_cast<int64_t>(search.parts());
  for (int64_t done = 0; state.KeepRunning(); ++done) {
    SurvivorRows rows = find_survivors(search, done % parts, never_stop);
    benchmark::DoNotOptimize(rows);
  }
  state.counters["items_per_second"] = {static_cast<double>(state.range(1)) / search.parts(),
                                        benchmark::Counter::kIsIterationInvariantRate};
}

void survivors_literal(benchmark::State& state) {
  while (state.KeepRunning()) {
    for (int64_t total = 2; total <= state.range(1); ++total) {
      Census counted = literal_rules({{{state.range(0)}}, total});
      benchmark::DoNotOptimize(counted);
    }
  }
  state.SetItemsProcessed(state.iterations() * state.range(1));
}

// The argument is max_total under tripling, small enough for one part. An item is a listed start.
void survivors_listing(benchmark::State& state) {
  struct Discard : Output {
    void put(std::string_view /*dataset*/, int64_t /*first*/, Values values) override {
      benchmark::DoNotOptimize(values);
    }
  } output;
  SurvivorTable table;
  int64_t starts = 0;
  for (const auto& [total, row] : find_survivors({3, state.range(0)}, 0, never_stop)) {
    table.multiplier.push_back(3);
    table.total.push_back(total);
    table.cleared.push_back(row.cleared);
    table.cycle.push_back(row.cycle);
    starts += row.cleared + row.cycle;
  }
  while (state.KeepRunning()) list_survivors(table, output);
  state.SetItemsProcessed(state.iterations() * starts);
}

BENCHMARK(survivors_listing)->Arg(1'000'000);
BENCHMARK(survivors_literal)->Args({3, 2187});
BENCHMARK(survivors)
    ->Args({3, 2187})
    ->Args({3, 43'046'721})
    ->Args({3, 10'460'353'203})
    ->Args({10, 10 * trillion})
    ->Args({10, largest_amount});

}  // namespace
}  // namespace parlour::cribbage
