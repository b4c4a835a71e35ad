// --reuse: finds what earlier results hold of a job's points.
#pragma once

#include <vector>

#include "engine/job.hpp"
#include "result/reader.hpp"

namespace parlour {

// Checks each file, lends the job what it can take from it, and logs what that is.
void reuse_results(Job& job, const std::vector<Path>& files, const Studies& studies);

// Whether the job takes anything from this file, and whether its result would hold all of it.
bool is_reused(const ResultFile& file, const JournalHeader& header);
bool is_superseded(const ResultFile& file, const JournalHeader& header, const Studies& studies);

}  // namespace parlour
