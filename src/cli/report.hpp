#pragma once

#include "engine/open.hpp"

namespace parlour::cli {

// Each sweep's size, cost, digest and findings, on standard output.
void print_findings(const ResultFile& file, const Config& config);
// The same, and what a snapshot leaves out.
void print_findings(const Result& result);

// The file's name and size, and then those.
void report_result(const Path& path, const Config& config);

}  // namespace parlour::cli
