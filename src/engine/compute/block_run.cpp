#include "engine/compute/block_run.hpp"

#include <xxhash.h>

#include "core/parallel.hpp"
#include "engine/reuse/shared_reader.hpp"
#include "study/named.hpp"

namespace parlour {

int64_t BlockRun::place_of(std::string_view dataset) const {
  return &named(planned_.layout.arrays, dataset) - planned_.layout.arrays.data();
}

void BlockRun::take(int64_t array, const Chunk& chunk) {
  std::unique_lock lock(noting_);
  if (chunks_.contains({array, chunk.index})) return;
  lock.unlock();
  take_chunk_(array, chunk);
  lock.lock();
  chunks_.insert({array, chunk.index});
  chunks_digest_ += chunk.value_sum * (mix(array + 1) | 1);
}

void BlockRun::visit(State& state) { state(took_earlier_, chunks_, chunks_digest_); }

void BlockRun::put(std::string_view dataset, int64_t first, Values values) {
  if (!planned_.sweep.stores(dataset)) return;
  const int64_t place = place_of(dataset);
  const Array& array = planned_.layout.arrays[place];
  const Range chunks = array.chunks_filled(first, values);
  for_each_in_parallel(chunks.size(), [&](int64_t i) {
    const Range positions = array.chunks.range(chunks.begin + i);
    make_chunks(array, positions.begin,
                part_of(values, {positions.begin - first, positions.end - first}),
                [&](const Chunk& chunk) { take(place, chunk); });
  });
}

const Stored* BlockRun::twin() const { return planned_.twin.get(); }

void BlockRun::copy_from_twin(std::string_view dataset, Range positions) {
  if (!planned_.sweep.stores(dataset) || positions.size() == 0) return;
  took_earlier_ = true;
  const int64_t place = place_of(dataset);
  const Array& array = planned_.layout.arrays[place];
  const std::shared_ptr<const StoredGroup> theirs = planned_.twin->group();
  const int64_t first = array.chunks.tile_at(positions.begin);
  for_each_in_parallel(array.chunks.tile_at(positions.end - 1) + 1 - first, [&](int64_t i) {
    poll(0);
    if (theirs->copy_chunk(array, first + i, [&](const Chunk& chunk) { take(place, chunk); }))
      return;
    const Range some = array.chunks.range(first + i);
    if (array.declared->type == Type::float64)
      return put(dataset, some.begin, theirs->reals(dataset, some));
    if (array.declared->type == Type::int8)
      return put(dataset, some.begin, theirs->bytes(dataset, some));
    const std::vector<int64_t> wide = theirs->wholes(dataset, some);
    if (array.declared->type == Type::int64) return put(dataset, some.begin, wide);
    put(dataset, some.begin, std::vector<int32_t>(wide.begin(), wide.end()));
  });
}

std::optional<EarlierPoint> BlockRun::earlier(int64_t point) {
  const std::optional<EarlierPoint> found = planned_.earlier.find(*planned_.plan, point);
  if (found && !took_earlier_) took_earlier_ = true;
  return found;
}

uint64_t BlockRun::digest() const {
  ByteWriter writer;
  write_totals(totals, writer);
  return XXH3_64bits_withSeed(writer.bytes.data(), writer.bytes.size(), chunks_digest_);
}

}  // namespace parlour
