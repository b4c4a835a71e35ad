#pragma once

#include "engine/estimate/estimate.hpp"

namespace parlour {

// The samples, blocks and time that a sweep with a precision is likely to need. It samples a few of
// the job's points for a moment each, and finds where each would stop if it went on alike.
Estimate run_pilot(const Job& job, int64_t sweep, const StopCheck& check_stop);

}  // namespace parlour
