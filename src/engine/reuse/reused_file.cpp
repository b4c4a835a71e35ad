#include "engine/reuse/reused_file.hpp"

#include <algorithm>

#include "engine/reuse/reuse_notes.hpp"
#include "engine/reuse/shared_reader.hpp"

namespace parlour {
namespace {

ReusedSweep reused_sweep(const std::shared_ptr<const Result>& result, const Sweep& sweep) {
  const StoredGroup group = result->file.sweep(sweep.name);
  const std::optional<Totals> notes = reuse_notes_in(result->file, sweep.name);
  double seconds = group.real_attribute("cpu_seconds");
  if (group.has_attribute("reused_cpu_seconds"))
    seconds += group.real_attribute("reused_cpu_seconds");
  const auto reader = std::make_shared<const SharedReader>(result, sweep);
  return {.result = result,
          .reader = reader,
          .earlier = {&sweep, reader, std::make_shared<const Totals>(notes.value_or(Totals()))},
          .model_version = group.whole_attribute("model_version"),
          .cpu_seconds = seconds,
          .items = group.real_attribute("items"),
          .has_notes = notes.has_value()};
}

}  // namespace

ReusedFile::ReusedFile(const Path& path, const Studies& studies, Checking checking)
    : result(std::make_shared<const Result>(path, studies)),
      fingerprint(fingerprint_of(result->file)) {
  if (checking == Checking::every_value) require_sound(result->file, result->config, [] {});
  for (const Sweep& sweep : result->config.sweeps) sweeps.push_back(reused_sweep(result, sweep));
}

const ReusedFile* find_file(const ReusedFiles& files, const std::string& fingerprint) {
  const auto found = std::ranges::find(files, fingerprint, &ReusedFile::fingerprint);
  return found != files.end() ? &*found : nullptr;
}

}  // namespace parlour
