#pragma once

#include <vector>

#include "engine/job.hpp"

namespace parlour {

// Writes what runs have saved so far to `options.output`, and changes nothing else. A source is a
// run's output, its .partial folder, or a part. The run may be going on.
void snapshot(const std::vector<Path>& sources, const Studies& studies, const RunOptions& options);

}  // namespace parlour
