#pragma once

#include "result/reader.hpp"

namespace parlour::cli {

// Each sweep's size, cost, digest and findings, on standard output.
void print_findings(const ResultFile& file);

}  // namespace parlour::cli
