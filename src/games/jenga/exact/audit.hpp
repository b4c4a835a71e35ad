#pragma once

#include <string>

#include "study/audit.hpp"
#include "study/sweep.hpp"

namespace parlour::jenga {

// Plan::audit of jenga.exact.
std::string audit_exact_points(const Sweep& sweep, Audit& audit);

}  // namespace parlour::jenga
