// What this process may really use: a batch system or a container often grants less than the
// machine has.
#pragma once

#include <string>

namespace parlour {

// How many processors it is allowed, or its control group's quota if that is less.
int usable_processors();

// Bytes, for one of that many processes on this machine. They share its memory and their control
// group's limit, while `ulimit -v` and `ulimit -d` hold for each by itself.
double usable_memory(int processes = 1);

std::string processor_model();

}  // namespace parlour
