// What storing a value costs: its digest alone, its whole chunk, and unpacking that again.
#include <benchmark/benchmark.h>

#include <bit>
#include <numeric>
#include <vector>

#include "chunk/chunk.hpp"
#include "chunk/digest.hpp"
#include "chunk/unpack.hpp"

namespace parlour {
namespace {

constexpr int64_t size = Plan::usual_chunk_size;

// Short runs of small numbers, as in a map of games.
template <class Element>
std::vector<Element> usual_values() {
  std::vector<Element> values(size);
  for (int64_t i = 0; i < size; ++i) {
    values[i] = static_cast<Element>(std::countr_zero(2 * mix(i / 16 + 1)));
  }
  return values;
}

template <class Element>
void digest(benchmark::State& state) {
  const std::vector<Element> values = usual_values<Element>();
  while (state.KeepRunningBatch(size)) benchmark::DoNotOptimize(value_sum(values, 0));
}

void make_one_chunk(benchmark::State& state, const Values& values) {
  const Dataset declared{"values", Type::int64};
  const Array array{declared.name, &declared, {}, {size}, Tiling({size}, size)};
  while (state.KeepRunningBatch(size)) {
    make_chunks(array, 0, values, [](Chunk made) { benchmark::DoNotOptimize(made); });
  }
}

template <class Element>
void chunk(benchmark::State& state) {
  make_one_chunk(state, usual_values<Element>());
}

// An axis's scale, whose higher planes are constant.
void scale_chunk(benchmark::State& state) {
  std::vector<int32_t> values(size);
  std::iota(values.begin(), values.end(), 100'000'000);
  make_one_chunk(state, values);
}

template <class Element>
void unpack(benchmark::State& state) {
  const Dataset declared{"values", Type::int64};
  const Array array{declared.name, &declared, {}, {size}, Tiling({size}, size)};
  std::string packed;
  make_chunks(array, 0, usual_values<Element>(), [&](const Chunk& made) { packed = made.bytes; });
  while (state.KeepRunningBatch(size)) {
    std::string bytes = packed;
    benchmark::DoNotOptimize(unpack_chunk(bytes, declared.type, size));
  }
}

BENCHMARK(unpack<int64_t>);
BENCHMARK(scale_chunk);
BENCHMARK(digest<int8_t>);
BENCHMARK(digest<int32_t>);
BENCHMARK(digest<int64_t>);
BENCHMARK(chunk<int8_t>);
BENCHMARK(chunk<int32_t>);
BENCHMARK(chunk<int64_t>);

}  // namespace
}  // namespace parlour
