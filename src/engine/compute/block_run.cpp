#include "engine/compute/block_run.hpp"

#include <xxhash.h>

#include "study/named.hpp"

namespace parlour {

void BlockRun::put(std::string_view dataset, int64_t first, Values values) {
  if (!planned_.sweep.stores(dataset)) return;
  const std::vector<Array>& arrays = planned_.layout.arrays;
  const int64_t array = &named(arrays, dataset) - arrays.data();
  make_chunks(arrays[array], first, values, [&](Chunk&& chunk) {
    ++chunks_;
    chunks_digest_ += chunk.value_sum * (mix(array + 1) | 1);
    take_chunk_(array, std::move(chunk));
  });
}

std::optional<EarlierPoint> BlockRun::earlier(int64_t point) {
  const std::optional<EarlierPoint> found = planned_.earlier.find(*planned_.plan, point);
  took_earlier_ |= found.has_value();
  return found;
}

uint64_t BlockRun::digest() const {
  ByteWriter writer;
  write_totals(totals, writer);
  return XXH3_64bits_withSeed(writer.bytes.data(), writer.bytes.size(), chunks_digest_);
}

}  // namespace parlour
