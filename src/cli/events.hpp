// What `run --json` prints: one object a line, for a program that drives this one.
#pragma once

#include "system/file.hpp"

namespace parlour::cli {

// From now on, errors are events. So are warnings and progress, if `of_a_real_run`.
void print_events(bool of_a_real_run);

void print_done_event(const Path& output);

}  // namespace parlour::cli
