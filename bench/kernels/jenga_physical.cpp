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

Model model_with(int layers, float noise) {
  return {.key = StreamKey::of("benchmark"),
          .layers = layers,
          .full_row_weight = 3,
          .side_threshold = static_cast<uint32_t>((int64_t{2} << 31) / 3),
          .mass_sd = 0.07F,
          .placement_sd = noise,
          .drag_sd = noise,
          .tremor_sd = noise * 0.00872665F};
}

Model even_model_of(const benchmark::State& state) {
  return model_with(static_cast<int>(state.range(0)), static_cast<float>(state.range(1)) / 100);
}

// Both players are of the kind that the argument numbers.
constexpr auto players = [](auto* cases) { cases->ArgName("player")->DenseRange(0, 2); };

Model uneven_model_of(const benchmark::State& state) {
  Model model = model_with(18, 1);
  model.thickness_sd = 0.17F;
  model.players.fill(static_cast<Player>(state.range(0)));
  return model;
}

// Careful players on a tower of that many layers, which is so steady that it rarely falls.
Model tall_careful_model_of(const benchmark::State& state) {
  Model model = model_with(static_cast<int>(state.range(0)), 0.1F);
  model.thickness_sd = 0.017F;
  model.clearance = 0.005F;
  model.players.fill(Player::careful);
  return model;
}

using ModelOf = Model (*)(const benchmark::State&);

void physical_literal(benchmark::State& state, ModelOf model_of) {
  const Model model = model_of(state);
  int64_t towers = 0;
  for ([[maybe_unused]] auto round : state) benchmark::DoNotOptimize(play_game(model, towers++));
  state.SetItemsProcessed(towers);
}
BENCHMARK_CAPTURE(physical_literal, even, even_model_of)->Apply(sizes);
BENCHMARK_CAPTURE(physical_literal, uneven, uneven_model_of)->Apply(players);

void physical_kernel(benchmark::State& state, ModelOf model_of) {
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
BENCHMARK_CAPTURE(physical_kernel, even, even_model_of)->Apply(sizes);
BENCHMARK_CAPTURE(physical_kernel, uneven, uneven_model_of)->Apply(players);
BENCHMARK_CAPTURE(physical_kernel, tall_careful, tall_careful_model_of)->Arg(60);

}  // namespace
}  // namespace parlour::jenga::physical
