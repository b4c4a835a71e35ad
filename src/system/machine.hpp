// What this process may really use: a batch system or a container often grants less than the
// machine has.
#pragma once

#include <string>

namespace parlour {

// The processors in its affinity mask, or its control group's quota if that is less.
int usable_processors();

// Bytes: the least of the machine's memory, its control group's limit and `ulimit -v`.
double usable_memory();

std::string processor_model();

}  // namespace parlour
