// Measures one piece of a sweep's work, in a few seconds however long it is.
#pragma once

#include "core/poll.hpp"
#include "engine/estimate/bounds.hpp"
#include "engine/job.hpp"

namespace parlour {

struct Timed {
  Bounds seconds;  // of the processor, for the whole of it
  bool has_ended = false;
};

struct BlockCost {
  Timed time;
  Bounds bytes;              // of its chunks
  std::vector<bool> fills;   // by array: whether it was seen to put values there
  double filled_totals = 0;  // how many of the numbers in its totals are not 0
  std::optional<std::pair<std::string, int64_t>> first_total;  // by its name and key
};

Timed try_shared_tables(const PlannedSweep& planned, const StopCheck& check_stop);

// The shared tables must have been built.
BlockCost try_block(const PlannedSweep& planned, int64_t block, const StopCheck& check_stop);

// Whether the totals are large enough for Plan::finish to make that array of them.
bool may_come_from_totals(const PlannedSweep& planned, const Array& array);

}  // namespace parlour
