#pragma once

#include <vector>

#include "engine/job.hpp"
#include "study/study.hpp"
#include "system/stop.hpp"

namespace parlour {

// Joins the parts of all shards into the file that one run would have made. It leaves them as they
// are. Throws Stopped, with nothing written, if a stop comes first.
void merge(const std::vector<Path>& parts, const Studies& studies, const RunOptions& options,
           const Stop& stop);

}  // namespace parlour
