#pragma once

#include "core/poll.hpp"
#include "engine/job.hpp"

namespace parlour {

// What a sweep with a precision is likely to need.
struct Pilot {
  double samples = 0;
  double cpu_seconds = 0;
  double longest_block_seconds = 0;
  bool is_lower_bound = false;
};

// Climbs a few of its points for a moment each, and scales up by the square of what they still
// lack.
Pilot run_pilot(const PlannedSweep& planned, const StopCheck& check_stop);

}  // namespace parlour
