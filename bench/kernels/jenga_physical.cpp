#include <benchmark/benchmark.h>

#include <vector>

#include "games/jenga/physical/game.hpp"
#include "games/jenga/physical/kernel.hpp"

namespace parlour::jenga::physical {
namespace {

// The arguments are the layers, and the noise in percent of 1 mm, 1 mm and 0.5 degrees.
constexpr auto sizes = [](auto* cases) {
  cases->ArgNames({"layers", "noise"});
  cases->Args({18, 100})->Args({18, 0})->Args({18, 500})->Args({3, 100})->Args({300, 2});
};

Model model_of(const benchmark::State& state) {
  const float noise = static_cast<float>(state.range(1)) / 100;
  return {.key = StreamKey::of("benchmark"),
          .layers = static_cast<int>(state.range(0)),
          .full_row_weight = 3,
          .side_threshold = static_cast<uint32_t>((int64_t{2} << 31) / 3),
          .mass_sd = 0.07F,
          .placement_sd = noise,
          .drag_sd = noise,
          .tremor_sd = noise * 0.00872665F};
}

void physical_literal(benchmark::State& state) {
  const Model model = model_of(state);
  int64_t towers = 0;
  for ([[maybe_unused]] auto round : state) benchmark::DoNotOptimize(play_game(model, towers++));
  state.SetItemsProcessed(towers);
}
BENCHMARK(physical_literal)->Apply(sizes);

void physical_kernel(benchmark::State& state) {
  const Model model = model_of(state);
  std::vector<Ending> endings(512);
  int64_t towers = 0;
  for ([[maybe_unused]] auto round : state) {
    play_towers(model, towers, endings);
    benchmark::DoNotOptimize(endings.data());
    towers += std::ssize(endings);
  }
  state.SetItemsProcessed(towers);
}
BENCHMARK(physical_kernel)->Apply(sizes);

}  // namespace
}  // namespace parlour::jenga::physical
