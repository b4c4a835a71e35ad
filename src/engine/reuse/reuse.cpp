#include "engine/reuse/reuse.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/errors.hpp"
#include "engine/metadata.hpp"
#include "engine/output_path.hpp"
#include "engine/reuse/resumed_reuse.hpp"
#include "engine/reuse/survey.hpp"
#include "journal/reader.hpp"
#include "study/user_code.hpp"
#include "system/log.hpp"

namespace parlour {
namespace {

// Those that exist, each once. To go on without a damaged one might mean hours of work again.
ReusedFiles open_given(const std::vector<Path>& paths, const Studies& studies, Checking checking) {
  ReusedFiles files;
  for (const Path& path : paths) {
    if (!exists(path)) continue;
    try {
      ReusedFile file(path, studies, checking);
      if (find_file(files, file.fingerprint) == nullptr) files.push_back(std::move(file));
    } catch (const Failure& fault) {
      throw Failure(
          fmt::format("--reuse: {}; to compute without it, leave that --reuse out", fault.what()));
    }
  }
  return files;
}

void take_all_offered(const ReusedFile& file, Job& job) {
  for (const ReusedSweep& theirs : file.sweeps) {
    const Study& study = *theirs.sweep().study;
    const auto has_its_name = [&](const Sweep& ours) { return ours.study->name == study.name; };
    if (study.plan || std::ranges::none_of(job.config.sweeps, has_its_name)) continue;
    log::warning(fmt::format("nothing is taken from {}, since it {}", theirs.place(),
                             other_model_text(study.model_version, study)));
  }
  const Survey survey = survey_of(file, job);
  bool gives_any = false;
  for (size_t i = 0; i < job.sweeps.size(); ++i) {
    const std::string& name = job.sweeps[i].sweep.name;
    bool gives = false;
    for (const auto& [theirs, offer] : survey.matches[i]) {
      (gives && !offer.serves ? log::debug : log::info)(offer.text);
      if (!offer.serves) continue;
      take_from(*theirs, offer.needs_inference, job.sweeps[i]);
      job.header.reuse.takings.insert(
          {name, file.fingerprint, theirs->sweep().name, offer.needs_inference});
      job.header.reused_microseconds[name] += std::llround(1e6 * offer.cpu_seconds);
      gives = true;
    }
    gives_any |= gives;
  }
  if (survey.is_superseded) job.header.reuse.superseded.insert(file.fingerprint);
  if (!gives_any)
    log::warning(fmt::format("--reuse {} gives nothing to this config", file.path().string()));
}

ReusedFiles begin_afresh(Job& job, const std::vector<Path>& paths, const Path& output,
                         const Studies& studies, Checking checking) {
  // The output may be named before it exists, so that one command both creates and extends it.
  for (const Path& path : paths) {
    if (exists(path) || is_same_file(path, output)) continue;
    throw BadInput(
        fmt::format("--reuse: there is no file {}; name a result or a snapshot", path.string()));
  }
  ReusedFiles files = open_given(paths, studies, checking);
  for (const ReusedFile& file : files) take_all_offered(file, job);
  for (const PlannedSweep& planned : job.sweeps) {
    if (!files.empty() && planned.earlier.empty())
      log::info(planned.sweep.name + ": all is to be computed");
  }
  return files;
}

ReusedFiles files_reused(Job& job, const std::vector<Path>& paths, const Path& output,
                         const Studies& studies, Checking checking) {
  require_writable(output);
  for (const Path& journal : {partial_folder(output), output}) {
    const std::optional<JournalHeader> saved = read_header(journal);
    if (saved && saved->has_same_blocks(job.header) && saved->shard == job.header.shard)
      return resume_reuse(job, journal, *saved, open_given(paths, studies, checking), output,
                          studies);
  }
  return begin_afresh(job, paths, output, studies, checking);
}

// A file keeps its title and authors as it grows, unless the config has something to say of them.
void inherit_metadata(Job& job, const ReusedFiles& files, const Path& output) {
  auto parent = std::ranges::find_if(
      files, [&](const ReusedFile& file) { return is_same_file(file.path(), output); });
  if (parent == files.end()) {
    parent = std::ranges::find_if(files, [&](const ReusedFile& file) {
      return job.header.reuse.superseded.contains(file.fingerprint);
    });
  }
  if (job.config.has_metadata_table || parent == files.end()) return;
  job.config.metadata = metadata_of_result(parent->result->file);
  if (!job.config.metadata.empty()) log::info("keeping the metadata of " + parent->path().string());
}

}  // namespace

void reuse_results(Job& job, const std::vector<Path>& files, const Path& output,
                   const Studies& studies, Checking checking) {
  const ReusedFiles reused = files_reused(job, files, through_links(output), studies, checking);
  inherit_metadata(job, reused, output);
  for (const ReusedFile& file : reused) {
    if (job.header.reuse.has(file.fingerprint))
      job.reused_files.push_back({file.fingerprint, {file.path()}});
  }
}

}  // namespace parlour
