// What a journal's three kinds of record say.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "chunk/chunk.hpp"
#include "journal/index_set.hpp"
#include "journal/record.hpp"
#include "journal/reuse_list.hpp"
#include "study/totals.hpp"

namespace parlour {

struct Shard {
  int64_t index = 0;
  int64_t count = 1;

  bool operator==(const Shard&) const = default;
};

// The work that a journal belongs to.
struct JournalHeader {
  struct SweepPlan {
    std::string name;
    std::string study;
    int64_t model_version = 0;
    int64_t plan_version = 0;
    int64_t blocks = 0;
    int64_t blocks_together = 1;  // how many in a row go to the same shard

    bool operator==(const SweepPlan&) const = default;
  };

  std::string config;  // resolved
  std::vector<SweepPlan> sweeps;
  std::optional<Shard> shard;  // empty for a whole run
  ReuseList reuse;
  // By sweep, the processor time behind what is reused. It is no part of the identity, since it is
  // an estimate, which a later release may make differently.
  std::map<std::string, int64_t> reused_microseconds;

  // Whether both are of one config and model, though shard and reuse may differ.
  bool has_same_blocks(const JournalHeader& other) const {
    return config == other.config && sweeps == other.sweeps;
  }

  uint64_t identity() const;
  Record record() const;
  static JournalHeader of(std::string_view payload);
};

// A chunk of a dataset, as the result file will hold it. Computing a block twice gives the same
// chunks twice, which does no harm.
struct BlockChunk {
  int64_t sweep = 0;
  int64_t block = 0;
  int64_t array = 0;  // its place in Layout::arrays
  Chunk chunk;

  Record record(uint64_t journal) const;
  static BlockChunk of(std::string_view payload, const JournalHeader& header);
  // Only the sweep and the block, from the opening of a payload, which may be damaged.
  static std::optional<BlockChunk> owner_of(std::string_view payload, const JournalHeader& header);
};

// What `verify` needs to check one block by computing it again.
struct BlockSample {
  uint64_t digest = 0;
  int64_t microseconds = 0;
};
using BlockSamples = std::map<int64_t, BlockSample>;  // by block

// Some blocks of a sweep, with all that they gave apart from their chunks.
struct SweepProgress {
  IndexSet blocks;
  std::map<int64_t, int64_t> chunk_counts;  // of the blocks that have chunks
  Totals totals;
  BlockSamples samples;
  int64_t microseconds = 0;  // of processor time
  std::set<std::string> machines;

  // No block may be in both. If this throws, it has taken nothing: a block is never marked as done
  // without its totals.
  void merge(SweepProgress&& other);
  // Throws whatever merge() would, and leaves it nothing to throw.
  void prepare_to_merge(const SweepProgress& other);
};

// Blocks and their totals are saved in one record, so neither can outlast the other.
struct Progress {
  explicit Progress(const JournalHeader& header) : sweeps(header.sweeps.size()) {}

  std::vector<SweepProgress> sweeps;

  int64_t blocks() const;
  // Takes nothing and returns false if a block is in both: no block is ever counted twice.
  bool merge(Progress&& other);
  void prepare_to_merge(const Progress& other);

  Record record(uint64_t journal) const;
  static Progress of(std::string_view payload, const JournalHeader& header);
};

void write_totals(const Totals& totals, ByteWriter& writer);

}  // namespace parlour
