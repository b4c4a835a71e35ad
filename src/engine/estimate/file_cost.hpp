// What a sweep costs outside its blocks.
#pragma once

#include "engine/estimate/tried_blocks.hpp"

namespace parlour {

struct FileCost {
  double serial_seconds = 0;
  double shared_seconds = 0;  // of work that threads share
  Bounds bytes;

  FileCost& operator+=(const FileCost& other) {
    serial_seconds += other.serial_seconds;
    shared_seconds += other.shared_seconds;
    bytes += other.bytes;
    return *this;
  }
};

// Of reading the sweep's config, which a file and a part both keep.
FileCost cost_of_config(const Sweep& sweep);

// Of the result file's groups, datasets and scales, and of any long table.
FileCost cost_of_layout(const PlannedSweep& planned);

// HDF5 places one chunk at a time, and most file systems take one write to a file at a time.
double seconds_to_copy_chunks(const PlannedSweep& planned, double bytes);

// Of the datasets that follow from the totals. `tried` is null under a precision.
FileCost cost_of_summaries(const PlannedSweep& planned, const TriedBlocks* tried);

}  // namespace parlour
