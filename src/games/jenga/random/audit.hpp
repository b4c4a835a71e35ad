#pragma once

#include <string>

#include "study/audit.hpp"
#include "study/sweep.hpp"

namespace parlour::jenga {

// Plan::audit of jenga.random.
std::string audit_random_towers(const Sweep& sweep, Audit& audit);

}  // namespace parlour::jenga
