#include "cli/report.hpp"

#include <fmt/format.h>

#include "core/text.hpp"

namespace parlour::cli {
namespace {

std::string cost_text(const StoredGroup& sweep) {
  std::string text = rough_time(sweep.real_attribute("cpu_seconds")) + " of processor time";
  if (!sweep.has_attribute("reused_cpu_seconds")) return text;
  return fmt::format("{}, reusing work that took {}", text,
                     rough_time(sweep.real_attribute("reused_cpu_seconds")));
}

}  // namespace

void print_findings(const ResultFile& file, const Config& config) {
  for (const Sweep& each : config.sweeps) {
    const StoredGroup sweep = file.sweep(each.name);
    fmt::print("\n{} ({}{}): {} in {}, digest {}\n{}", each.name, sweep.text_attribute("study"),
               each.is_unfinished ? ", unfinished" : "",
               rough_count(sweep.real_attribute("items"), sweep.text_attribute("item")),
               cost_text(sweep), sweep.text_attribute("digest"), sweep.text_attribute("findings"));
  }
}

void print_findings(const Result& result) {
  print_findings(result.file, result.config);
  for (const std::string& name : result.left_out)
    fmt::print("\n{}: unfinished, and left out\n", name);
}

void report_result(const Path& path, const Config& config) {
  const ResultFile file(path);
  fmt::print("{}: {}\n", path.string(), rough_bytes(static_cast<double>(file_size(path))));
  print_findings(file, config);
}

}  // namespace parlour::cli
