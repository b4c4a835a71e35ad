#pragma once

#include "core/poll.hpp"
#include "engine/estimate/bounds.hpp"
#include "engine/job.hpp"

namespace parlour {

// Of one sweep, from a few seconds of its blocks. Of a shard, it counts only the shard's own.
struct Estimate {
  Bounds items;
  int64_t blocks = 0;            // that will be computed
  Bounds seconds_in_blocks;      // of the processor
  Bounds longest_block_seconds;  // with the help of all those threads
  double serial_seconds = 0;     // on the config, and on the file's groups and datasets
  double shared_seconds = 0;     // of the processor, on scales and on what follows from the totals
  double copying_seconds = 0;    // of the blocks' chunks into the file, on any number of threads
  Bounds file_bytes;
};

Estimate estimate(const Job& job, int64_t sweep, int threads, const StopCheck& check_stop);

}  // namespace parlour
