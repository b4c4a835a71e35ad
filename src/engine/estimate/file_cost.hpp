// What a sweep costs outside its blocks, all of it on one thread.
#pragma once

#include "engine/estimate/tried_blocks.hpp"

namespace parlour {

struct FileCost {
  double seconds = 0;
  Bounds bytes;

  FileCost& operator+=(const FileCost& other) {
    seconds += other.seconds;
    bytes += other.bytes;
    return *this;
  }
};

// Of reading the sweep's config, which a file and a part both keep.
FileCost cost_of_config(const Sweep& sweep);

// Of the result file's groups, datasets and scales, and of any long table.
FileCost cost_of_layout(const PlannedSweep& planned);

// Of the datasets that follow from the totals. `tried` is null under a precision.
FileCost cost_of_summaries(const PlannedSweep& planned, const TriedBlocks* tried);

}  // namespace parlour
