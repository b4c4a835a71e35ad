// Which shard computes which block. A part holds just its shard's blocks, so this is frozen.
//
// Blocks are dealt in rounds, one to each shard. Cost often rises or repeats along a sweep, so each
// round starts at a pseudo-random shard.
#pragma once

#include "journal/journal.hpp"

namespace parlour {

// The block of that sweep that `shard` gets in that round.
constexpr int64_t block_of(Shard shard, int64_t sweep, int64_t round) {
  const auto start = static_cast<int64_t>(mix(round) % shard.count);
  return round * shard.count + (start + sweep + shard.index) % shard.count;
}

// The index of the shard, of `count`, that gets that block.
constexpr int64_t shard_of(int64_t count, int64_t sweep, int64_t block) {
  const int64_t first_shards_place = block_of({0, count}, sweep, block / count) % count;
  return (block % count - first_shards_place + count) % count;
}

// How many of a sweep's blocks `shard` gets.
constexpr int64_t blocks_of(Shard shard, int64_t sweep, int64_t blocks) {
  const int64_t full_rounds = blocks / shard.count;
  return full_rounds + (block_of(shard, sweep, full_rounds) < blocks ? 1 : 0);
}

// A whole run is the only shard.
inline Shard share_of(const JournalHeader& header) { return header.shard.value_or(Shard{}); }

// The blocks of one sweep that a journal is to hold.
inline int64_t blocks_due(const JournalHeader& header, int64_t sweep) {
  const JournalHeader::SweepPlan& plan = header.sweeps[sweep];
  return blocks_of(share_of(header), sweep, plan.blocks / plan.blocks_together) *
         plan.blocks_together;
}

inline bool is_due(const JournalHeader& header, int64_t sweep, int64_t block) {
  const Shard shard = share_of(header);
  return shard.count == 1 ||
         shard_of(shard.count, sweep, block / header.sweeps[sweep].blocks_together) == shard.index;
}

inline int64_t blocks_due(const JournalHeader& header) {
  int64_t blocks = 0;
  for (int64_t sweep = 0; sweep < std::ssize(header.sweeps); ++sweep) {
    blocks += blocks_due(header, sweep);
  }
  return blocks;
}

}  // namespace parlour
