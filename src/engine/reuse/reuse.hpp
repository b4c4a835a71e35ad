// --reuse: decides what a job takes from earlier results.
#pragma once

#include <vector>

#include "engine/job.hpp"
#include "engine/reuse/reused_file.hpp"

namespace parlour {

// Checks each file, gives the job what it can take from it, and logs what that is. If some of the
// job is saved for `output` already, it takes just what it took then, whichever files are given.
void reuse_results(Job& job, const std::vector<Path>& files, const Path& output,
                   const Studies& studies, Checking checking = Checking::every_value);

}  // namespace parlour
