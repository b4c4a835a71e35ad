// The two ways to look before a run. Both refuse what the run would, and write nothing.
#pragma once

#include "engine/communicator.hpp"
#include "engine/job.hpp"

namespace parlour::cli {

// --check leaves out this machine's memory and disk, which may not be those of the run.
void check_only(const Job& job, const RunOptions& options, bool as_json);

// --dry-run also estimates the cost, from sample blocks.
void dry_run(const Job& job, const RunOptions& options, int threads, const Communicator& ranks,
             bool as_json);

}  // namespace parlour::cli
