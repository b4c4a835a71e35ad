#pragma once

#include "config/document.hpp"
#include "study/sweep.hpp"

namespace parlour::config {

// The values of an axis or a setting, each within the parameter's limits. `path` is its dotted key.
// Only a linked axis may repeat a value.
Axis read_axis(const Node& node, const Parameter& parameter, const std::string& path,
               bool is_linked = false);

// The axes that `together` names, in the study's order.
std::vector<std::string> read_together(const Node& together, const Study& study,
                                       const std::string& path);

// Refuses linked axes of unequal lengths, or that repeat a combination.
void check_linked_axes(const Sweep& sweep);

}  // namespace parlour::config
