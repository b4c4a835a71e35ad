#pragma once

#include "engine/communicator.hpp"
#include "engine/job.hpp"
#include "system/stop.hpp"

namespace parlour {

// Carries the job on from what is saved, until `options.output` is whole. Throws Stopped, with
// progress saved, if a stop comes first. `studies` serves to read the config of other work there.
void run(const Job& job, const Studies& studies, const RunOptions& options, Communicator& ranks,
         Stop& stop);

}  // namespace parlour
