// The studies' declarations, for the Python package and other programs.
#pragma once

#include "study/json.hpp"
#include "study/study.hpp"

namespace parlour::cli {

Json studies_json(const Studies& studies);

}  // namespace parlour::cli
