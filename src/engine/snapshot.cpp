#include "engine/snapshot.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/errors.hpp"
#include "core/spelling.hpp"
#include "engine/destination.hpp"
#include "engine/metadata.hpp"
#include "engine/open.hpp"
#include "engine/publish.hpp"
#include "journal/index.hpp"
#include "result/contents.hpp"
#include "system/draft.hpp"

namespace parlour {
namespace {

// The name of the run's output, for a .partial folder too.
Path output_of(Path source) {
  if (!source.has_filename()) source = source.parent_path();
  return source.extension() == ".partial" ? source.replace_extension() : source;
}

// While a run replaces a result, its folder is the one to look at.
Path journal_of(const Path& source) {
  if (is_directory(source)) return source;
  const Path output = output_of(source);
  return read_header(partial_folder(output)) ? partial_folder(output) : output;
}

std::string config_of(const Path& source) {
  const Path path = journal_of(source);
  if (const std::optional<JournalHeader> header = read_header(path)) return header->config;
  return is_hdf5(path) ? open_result(path).config_text() : "";
}

// Only an older look at the same run is sure to hold nothing that would be missed.
std::optional<std::string> why_to_keep(const Path& file, const Path& source,
                                       const Studies& studies) {
  if (!is_hdf5(file) || !is_snapshot(ResultFile(file))) return "is no snapshot";
  const Result older(file, studies);
  const std::string config = config_of(source);
  if (!config.empty() && config != older.file.config_text())
    return "is a snapshot of another config";
  const std::vector<std::string> additions = additions_to(older.file.root(), older.config.sweeps);
  if (additions.empty()) return std::nullopt;
  return "has something added to it: " + shown(additions[0], 200);
}

void check_output(const std::vector<Path>& sources, const Studies& studies,
                  const RunOptions& options) {
  const std::string name = options.output.string();
  for (const Path& source : sources) {
    if (weakly_canonical(absolute(output_of(source))) ==
        weakly_canonical(absolute(options.output))) {
      throw BadInput(name + " is the run's own file; choose another with -o");
    }
  }
  if (exists(partial_folder(options.output)))
    throw BadInput(name + " is the output of another run; choose another file with -o");
  if (!exists(options.output)) return;
  if (!is_regular_file(options.output))
    throw BadInput(name + " is not an ordinary file; choose another with -o");
  if (options.overwrite) return;
  if (const std::optional<std::string> objection =
          why_to_keep(options.output, sources[0], studies)) {
    throw BadInput(fmt::format(
        "{} exists already, and {}; choose another file with -o, or replace it with --overwrite",
        name, *objection));
  }
}

// The writer's own faults give only their cause.
void naming_faults(const Path& output, const std::function<void()>& write) {
  try {
    write();
  } catch (const Failure& fault) {
    throw Failure(fmt::format("cannot write {}: {}", output.string(), fault.what()));
  }
}

void write_from_journals(const Path& draft, const std::vector<Path>& sources,
                         const Studies& studies, const RunOptions& options) {
  std::optional<Job> job;
  std::optional<Recovered> sum;
  std::vector<Journal> journals;
  for (const Path& source : sources) {
    const Path path = journal_of(source);
    const std::optional<JournalHeader> header = read_header(path);
    if (!header)
      throw Failure(source.string() +
                    " holds no saved progress; name a run's output, its .partial folder, or parts");
    if (!job) {
      Config config = config_of_saved(*header, source.string(), studies);
      if (!is_directory(path)) config.metadata = metadata_of_part(path);
      job.emplace(std::move(config));
      job->header.reuse = header->reuse;
      job->header.reused_microseconds = header->reused_microseconds;
      sum = {Progress(job->header), std::vector<IndexSet>(job->sweeps.size())};
    }
    if (const auto objection = difference(*header, *job, studies))
      throw BadInput(source.string() + " " + *objection);
    Recovered found = recover(path, *header, [] {});
    if (!sum->progress.merge(std::move(found.progress))) {
      throw BadInput(source.string() +
                     " holds work that another source holds too; give each shard of one run once");
    }
    for (size_t i = 0; i < job->sweeps.size(); ++i)
      sum->lacking_chunks[i].merge(std::move(found.lacking_chunks[i]));
    journals.push_back({path, header->shard});
  }
  JournalIndex index(job->header, journals, [] {});
  naming_faults(options.output, [&] { write_snapshot(draft, *job, *sum, index, options); });
}

void write_draft(const Path& draft, const std::vector<Path>& sources, const Studies& studies,
                 const RunOptions& options) {
  const Path first = journal_of(sources[0]);
  if (sources.size() > 1 || !is_hdf5(first))
    return write_from_journals(draft, sources, studies, options);
  open_result(first);  // which fails on any other HDF5 file
  make_writable_copy(first, draft);
  naming_faults(options.output, [&] { mark_as_snapshot(draft); });
}

}  // namespace

void snapshot(const std::vector<Path>& sources, const Studies& studies, const RunOptions& options) {
  check_output(sources, studies, options);
  create_directories(absolute(options.output).parent_path());
  // A run moves files as it starts and as it ends, and the next try sees where they have gone.
  constexpr int tries = 3;
  for (int attempt = 1;; ++attempt) {
    try {
      const Draft draft(options.output);
      write_draft(draft.path(), sources, studies, options);
      return put_in_place(draft.path(), options.output);
    } catch (const std::exception&) {
      if (attempt == tries) throw;
    }
  }
}

}  // namespace parlour
