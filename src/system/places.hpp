// Where threads may run. With OMP_PROC_BIND or OMP_PLACES, OpenMP pins the first thread before
// main() begins, and that thread's affinity then says nothing of the process.
#pragma once

#include <sys/types.h>

#include <span>
#include <vector>

namespace parlour {

// The system's numbers of some processors.
using Processors = std::vector<int>;

// A thread is pinned to one place.
using Places = std::vector<Processors>;

// Empty unless OpenMP has been asked to pin its threads.
Places places_of_openmp();
// The same, unless the process has taken other processors: then each of those is a place.
Places places();

// All that this process may use, in the order of any places.
Processors allowed_processors();

// From now on it may use all the processors that the other process may.
void take_processors_of(pid_t process);

// The part of `all` that is left to one rank, given what each rank of its node is allowed. Ranks
// that are allowed the same processors each get a stretch of them. With more ranks than
// processors, one that gets none has a single place with all that it is allowed.
Places places_of_rank(const Places& all, std::span<const Processors> allowed, int rank);

void pin_this_thread(const Processors& processors);

}  // namespace parlour
