// The bytes that follow from a sweep's plan, with no block computed.
#pragma once

#include "engine/estimate/bounds.hpp"
#include "engine/job.hpp"

namespace parlour {

// What values would take with no compression.
double raw_bytes(Type type, int64_t values);
double raw_bytes(const PlannedSweep& planned);

// How many values the config spells out for the sweep's axes.
double listed_values(const Sweep& sweep);

// What a sweep holds until the run ends.
double memory_held(const PlannedSweep& planned);

// The peak of a process with one thread, for which a run makes room.
double memory_needed(const PlannedSweep& planned);

// The peak of a process with so many blocks in flight. It may take a second.
Bounds peak_memory(const PlannedSweep& planned, int64_t blocks_at_once);

}  // namespace parlour
