#include "engine/destination.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include "core/errors.hpp"
#include "engine/metadata.hpp"
#include "engine/open.hpp"
#include "engine/reuse.hpp"
#include "system/log.hpp"

namespace parlour {
namespace {

namespace fs = std::filesystem;

// Renaming onto a link would replace the link, not the file that the user meant.
Path through_links(Path file) {
  std::error_code unreadable;
  for (int depth = 0; depth < 40 && is_symlink(file, unreadable); ++depth) {
    file = file.parent_path() / read_symlink(file);
  }
  return file;
}

Path nearest_existing_folder(const Path& file) {
  std::error_code unreadable;
  Path folder = absolute(file).parent_path();
  while (!exists(folder, unreadable) && folder.has_relative_path()) folder = folder.parent_path();
  return folder;
}

[[noreturn]] void refuse_output(const Path& file, std::string_view cause) {
  throw BadInput(
      fmt::format("cannot write {}: {}; choose another file with -o", file.string(), cause));
}

void require_writable(const Path& file, const Path& partial) {
  std::error_code fault;
  const fs::file_status status = fs::status(file, fault);
  const Path name = file.filename();
  if (name.empty() || name == "." || name == ".." || is_directory(status))
    refuse_output(file, "it is a folder");
  if (exists(status) && !is_regular_file(status)) refuse_output(file, "it is not an ordinary file");
  const fs::file_status partial_status = fs::status(partial, fault);
  if (!status_known(partial_status)) refuse_output(file, fault.message());
  if (exists(partial_status) && !is_directory(partial_status)) {
    refuse_output(file, partial.string() + ", where progress would go, is not a folder");
  }
  const Path folder = nearest_existing_folder(file);
  if (!is_directory(folder)) refuse_output(file, folder.string() + " is not a folder");
}

std::string name_of(const std::optional<Shard>& shard) {
  return shard ? fmt::format("shard {}/{}", shard->index, shard->count) : "a whole run";
}

// --overwrite is for other configs, and never gives up work of this one.
[[noreturn]] void refuse_other_share(const Path& path, const std::optional<Shard>& there,
                                     const Job& job) {
  throw BadInput(
      fmt::format("{} holds this config's work as {}, and this is {}; choose another file with -o, "
                  "or delete it",
                  path.string(), name_of(there), name_of(job.header.shard)));
}

std::optional<std::string> config_difference(const std::string& there, const Job& job,
                                             const Studies& studies) {
  if (there == job.header.config) return std::nullopt;
  try {
    const auto key = first_difference(parse_config(there, "its config", studies), job.config);
    return key ? std::optional("is of another config: " + *key) : std::nullopt;
  } catch (const BadInput& unreadable) {
    return std::string("is of a config that this version cannot read: ") + unreadable.what();
  }
}

std::optional<std::string> model_difference(int64_t there, const JournalHeader::SweepPlan& here) {
  if (there == here.model_version) return std::nullopt;
  return fmt::format("is of another model of {}: model_version is {} there and {} here", here.study,
                     there, here.model_version);
}

// Only these are ever removed, so that a user's own files in the folder are safe.
void remove_files(const Path& folder, std::initializer_list<std::string_view> extensions) {
  for (const std::string_view extension : extensions) {
    for (const Path& file : fs::directory_iterator(folder)) {
      if (file.extension() == extension && is_writers_file(file)) remove(file);
    }
  }
}

}  // namespace

std::optional<std::string> difference(const JournalHeader& there, const Job& job,
                                      const Studies& studies) {
  if (auto found = config_difference(there.config, job, studies)) return found;
  for (size_t i = 0; i < there.sweeps.size() && i < job.sweeps.size(); ++i) {
    if (auto found = model_difference(there.sweeps[i].model_version, job.header.sweeps[i])) {
      return found;
    }
  }
  if (there.config != job.header.config || there.sweeps != job.header.sweeps) {
    return "was cut into other blocks by another version of Parlour, which can finish it";
  }
  if (there.reuse == job.header.reuse) return std::nullopt;
  return there.reuse.empty() ? "was begun without --reuse; leave that out to carry on"
                             : "was begun with other --reuse files, and can go on only with those";
}

std::string how_to_keep_progress(const Path& folder) {
  return fmt::format(
      "`parlour snapshot {} -o kept.h5` keeps its finished sweeps, and --reuse kept.h5 takes them",
      folder.string());
}

Destination::Destination(const Job& job, const Studies& studies, const Path& file, bool overwrite,
                         StopCheck check_stop)
    : job_(job),
      studies_(studies),
      file_(through_links(file)),
      folder_(partial_folder(file_)),
      overwrite_(overwrite),
      check_stop_(std::move(check_stop)) {
  require_writable(file_, folder_);
  state_ = look();
  if (!is_finished() && access(nearest_existing_folder(file_).c_str(), W_OK | X_OK) != 0) {
    refuse_output(file_, std::generic_category().message(errno));
  }
}

Destination::~Destination() {
  if (!lease_) return;
  lease_.reset();
  rmdir(folder_.c_str());
}

// With --overwrite, other work counts as none.
Destination::State Destination::keep_or_refuse(const Path& path,
                                               const std::string& objection) const {
  if (overwrite_) return State::empty;
  throw BadInput(fmt::format("{} {}; choose another file with -o, or replace it with --overwrite",
                             path.string(), objection));
}

Destination::State Destination::look() const {
  const State of_file = exists(file_) ? look_at_file() : State::empty;
  const std::optional<JournalHeader> saved = read_header(folder_);
  if (of_file == State::finished) {
    const bool is_leftover =
        saved ? saved->config == job_.header.config && saved->shard == job_.header.shard
              : exists(folder_);
    return is_leftover ? State::finished_with_leftovers : State::finished;
  }
  if (saved && saved->identity() != job_.header.identity()) {
    const std::optional<std::string> objection = difference(*saved, job_, studies_);
    if (!objection) refuse_other_share(folder_, saved->shard, job_);
    keep_or_refuse(folder_, fmt::format("{} ({})", *objection, how_to_keep_progress(folder_)));
    return State::other_progress;
  }
  return saved && of_file == State::empty ? State::own_progress : of_file;
}

Destination::State Destination::look_at_file() const {
  std::optional<std::string> objection;
  if (const auto part = read_header(file_)) {
    objection = difference(*part, job_, studies_);
    if (objection) return keep_or_refuse(file_, *objection);
    if (part->shard != job_.header.shard) refuse_other_share(file_, part->shard, job_);
    const bool is_sound = recover(file_, job_.header, check_stop_).is_whole(*part);
    return is_sound ? State::finished : State::damaged_part;
  }

  try {
    const ResultFile result = open_result(file_);
    objection = config_difference(result.config_text(), job_, studies_);
    if (is_snapshot(result) && !objection) objection = "is a snapshot";
    for (const JournalHeader::SweepPlan& sweep : job_.header.sweeps) {
      if (objection) break;
      objection =
          model_difference(result.sweep(sweep.name).whole_attribute("model_version"), sweep);
    }
    const bool may_go = !job_.header.shard && (is_superseded(result, job_.header, studies_) ||
                                               (overwrite_ && is_reused(result, job_.header)));
    if (may_go && (objection || !has_metadata(file_, job_.config.metadata))) return State::empty;
    if (objection) {
      *objection +=
          is_reused(result, job_.header)
              ? ", and some of it would be lost"
              : fmt::format(" (with another -o, --reuse {} takes what it can)", file_.string());
    }
  } catch (const InUse&) {
    throw;  // it may well be this job's, which even --overwrite leaves alone
  } catch (const std::runtime_error& unreadable) {
    return keep_or_refuse(file_, fmt::format("exists already ({})", unreadable.what()));
  }
  if (objection) return keep_or_refuse(file_, *objection);
  if (job_.header.shard) refuse_other_share(file_, std::nullopt, job_);
  return State::finished;
}

double Destination::free_bytes() const {
  return static_cast<double>(fs::space(nearest_existing_folder(file_)).available);
}

void Destination::claim() {
  if (state_ == State::finished) return;
  std::error_code fault;
  create_directories(folder_, fault);
  if (is_fault_of_disk(fault)) {
    throw Failure(fmt::format("cannot write {}: {}", folder_.string(), fault.message()));
  }
  if (fault) refuse_output(file_, fault.message());

  bool has_said = false;
  lease_.emplace(folder_, [&](const std::string& host) {
    check_stop_();
    if (std::exchange(has_said, true)) return;
    log::info(fmt::format("{} was last written on {}; waiting to see if that run is alive",
                          folder_.string(), host));
  });
  state_ = look();  // another writer may have been at work until now

  if (state_ == State::finished_with_leftovers) remove_folder();
  if (is_finished()) return;
  remove_files(folder_, {".draft"});
  if (state_ == State::other_progress) {
    remove_files(folder_, {".chunks", ".totals"});
    state_ = look();
  }
  if (state_ == State::damaged_part) {
    log::warning(file_.string() + " is damaged; computing again what it has lost");
    rename(file_, folder_ / fmt::format("writer-{}.chunks", unique_name()));
  }
}

void Destination::check_claim() const {
  if (!has_lost_claim()) return;
  throw Failure(folder_.string() + " was removed, or taken over by another run, while in use");
}

void Destination::publish(const std::function<void(const Path&)>& write) {
  const Path draft = folder_ / ("writer-" + unique_name() + ".draft");
  try {
    write(draft);
    check_claim();
    if (!overwrite_ && exists(file_)) look_at_file();  // it may have been put there meanwhile
    put_in_place(draft, file_);
  } catch (const Failure& fault) {
    unlink(draft.c_str());
    throw Failure(
        fmt::format("cannot finish {}: {}; no work is lost, so run the same command again",
                    file_.string(), fault.what()));
  } catch (...) {
    unlink(draft.c_str());
    throw;
  }
  remove_folder();
}

void Destination::remove_folder() {
  remove_files(folder_, {".draft", ".chunks", ".totals"});
  lease_.reset();
  rmdir(folder_.c_str());
}

}  // namespace parlour
