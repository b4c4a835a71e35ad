#pragma once

#include <string>

#include "study/audit.hpp"
#include "study/sweep.hpp"

namespace parlour::jenga::physical {

// Plan::audit. Plays stretches of the sweep's towers by the literal rules, and compares them with
// the kernel, with the values stored for each tower, and with the histograms.
std::string audit_towers(const Sweep& sweep, Audit& audit);

}  // namespace parlour::jenga::physical
