#pragma once

#include "config/config.hpp"
#include "config/document.hpp"

namespace parlour::config {

Metadata read_metadata(const Node& table);

}  // namespace parlour::config
