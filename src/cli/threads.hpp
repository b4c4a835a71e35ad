#pragma once

#include "study/command.hpp"

namespace parlour::cli {

inline const Option threads_option{
    "--threads", Option::optional, "N",
    "Threads to use (default: OMP_NUM_THREADS, else the processors it may use)"};

// `processor_share` is less than 1 where ranks share a node's processors.
int threads_wanted(const Arguments& arguments, double processor_share = 1);

}  // namespace parlour::cli
