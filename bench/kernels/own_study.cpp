#include <benchmark/benchmark.h>

#include <vector>

#include "user/batch_sums.hpp"

namespace parlour::user {
namespace {

void batch_sums(benchmark::State& state) {
  std::vector<int64_t> observations(256);
  Sums sums;
  for ([[maybe_unused]] auto _ : state) {
    std::ranges::fill(observations, state.range(0));
    benchmark::DoNotOptimize(take_batch(observations, {0, largest_int32}, sums));
  }
  state.SetItemsProcessed(state.iterations() * std::ssize(observations));
}
BENCHMARK(batch_sums)->Arg(100)->Arg(largest_int32);

}  // namespace
}  // namespace parlour::user
