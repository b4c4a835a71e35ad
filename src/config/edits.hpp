#pragma once

#include "config/config.hpp"
#include "config/document.hpp"

namespace parlour::config {

// Applies each --set in turn, then drops the sweeps that --only leaves out.
void apply_edits(Node& document, const ConfigEdits& edits);
bool was_edited(const Node& node);

}  // namespace parlour::config
