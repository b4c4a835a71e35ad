#pragma once

#include <functional>

#include "study/command.hpp"

namespace parlour::cli {

// Logs what `work` throws, and turns it into the exit status.
ExitStatus reporting_faults(const std::function<ExitStatus()>& work);

}  // namespace parlour::cli
