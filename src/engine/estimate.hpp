#pragma once

#include <algorithm>

#include "core/poll.hpp"
#include "engine/job.hpp"

namespace parlour {

// Cuts 0..count-1 into at most 4,096 stretches, and gives `take` a pseudo-random index from each,
// with the stretch's length. A sum over billions of blocks can so be estimated at once.
template <class Take>
void sample_stretches(int64_t count, const Take& take) {
  const int64_t stride = divide_up(count, 4096);
  for (int64_t first = 0; first < count; first += stride) {
    const int64_t length = std::min(stride, count - first);
    take(first + static_cast<int64_t>(mix(first) % length), static_cast<double>(length));
  }
}

// Of a whole sweep, from a second or two of its blocks.
struct Estimate {
  double items = 0;
  double cpu_seconds = 0;
  double serial_seconds = 0;  // those of them that go on the config and the file
  double longest_block_seconds = 0;
  double file_bytes = 0;
  bool is_lower_bound = false;  // of the times: a search was still going when it was cut short
};

Estimate estimate(const PlannedSweep& planned, const StopCheck& check_stop);

// What the sweep's datasets would take with no compression.
double raw_bytes(const PlannedSweep& planned);

// What a sweep holds until the run ends.
double memory_held(const PlannedSweep& planned);

// The peak of one process.
double memory_needed(const PlannedSweep& planned, int threads);

}  // namespace parlour
