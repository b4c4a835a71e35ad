// Refuses, before any work starts, a job that cannot fit.
#pragma once

#include "engine/destination.hpp"

namespace parlour {

// Gives the bytes of `memory` that are left for the blocks in flight.
double require_memory(const Job& job, double memory);

// How many of a plan's blocks may be in flight at once in that many bytes. It can be below 1.
double blocks_that_fit(const Plan& plan, double bytes);
// The same for a process that has this machine to itself.
int64_t blocks_in_memory(const Plan& plan);

// Samples blocks only where the uncompressed values might not fit.
void require_disk(const Job& job, const Destination& destination, const StopCheck& check_stop);

}  // namespace parlour
