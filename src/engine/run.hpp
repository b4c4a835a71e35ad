#pragma once

#include "engine/job.hpp"
#include "engine/team.hpp"
#include "system/stop.hpp"

namespace parlour {

// Carries the job on from what is saved, until `options.output` is whole. Throws Stopped, with
// progress saved, if a stop comes first. `studies` serves to read the config of other work there.
void run(const Job& job, const Studies& studies, const RunOptions& options, Team& team, Stop& stop);

}  // namespace parlour
