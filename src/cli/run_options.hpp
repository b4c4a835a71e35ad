// The options that the commands which compute or write have in common.
#pragma once

#include "engine/job.hpp"
#include "study/command.hpp"

namespace parlour::cli {

inline const Option threads_option{
    "--threads", Option::optional, "N",
    "Threads to use (default: OMP_NUM_THREADS, else the processors it may use)"};

// `processor_share` is less than 1 where ranks share a node's processors.
int threads_wanted(const Arguments& arguments, double processor_share = 1);

// What -o names.
Path output_named(const Arguments& arguments);

RunOptions run_options(const Arguments& arguments, Path output);

}  // namespace parlour::cli
