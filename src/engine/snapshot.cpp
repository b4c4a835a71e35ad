#include "engine/snapshot.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/errors.hpp"
#include "engine/destination.hpp"
#include "engine/metadata.hpp"
#include "engine/open.hpp"
#include "engine/publish.hpp"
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

void check_output(const std::vector<Path>& sources, const RunOptions& options) {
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
  if (options.overwrite || (is_hdf5(options.output) && is_snapshot(ResultFile(options.output))))
    return;
  throw BadInput(name +
                 " exists already, and is no snapshot; choose another file with -o, or replace it "
                 "with --overwrite");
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
      Config config = parse_config(header->config, "the saved config", studies);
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
  naming_faults(options.output, [&] { write_snapshot(draft, *job, *sum, journals, options); });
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
  check_output(sources, options);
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
