#include "engine/destination.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include "core/errors.hpp"
#include "core/parallel.hpp"
#include "engine/metadata.hpp"
#include "engine/open.hpp"
#include "engine/output_path.hpp"
#include "journal/checkpoint.hpp"
#include "journal/index.hpp"
#include "result/contents.hpp"
#include "study/user_code.hpp"
#include "system/log.hpp"

namespace parlour {
namespace {

namespace fs = std::filesystem;

std::string name_of(const std::optional<Shard>& shard) {
  return shard ? fmt::format("shard {}/{}", shard->index, shard->count) : "a whole run";
}

// --overwrite is for other configs, and never gives up work of this one.
[[noreturn]] void refuse_own_work(const Path& path, const std::optional<Shard>& there,
                                  const Job& job) {
  const std::string contrast =
      there == job.header.shard
          ? ", begun with other --reuse files"
          : fmt::format(" as {}, and this is {}", name_of(there), name_of(job.header.shard));
  throw BadInput(
      fmt::format("{} holds this config's work{}; choose another file with -o, or delete it",
                  path.string(), contrast));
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

// It is looked for first, since the config of another model may not be readable.
std::optional<std::string> model_difference(const std::string& study, int64_t there,
                                            const Job& job) {
  for (const Sweep& ours : job.config.sweeps) {
    if (ours.study->name != study) continue;
    return there == ours.study->model_version ? std::nullopt
                                              : std::optional(other_model_text(there, *ours.study));
  }
  return std::nullopt;
}

// A finished file may hold a value that a later release derives otherwise from the same counts.
std::optional<std::string> correction_in(const ResultFile& result, const Job& job) {
  for (const PlannedSweep& planned : job.sweeps) {
    const std::vector<std::string> corrected =
        planned.plan->corrections(result.sweep(planned.sweep.name));
    if (!corrected.empty()) return fmt::format("/{}/{}", planned.sweep.name, corrected[0]);
  }
  return std::nullopt;
}

// Others may read the progress only if they may read the file that it is to replace.
void keep_as_private_as(const Path& file, const Path& folder) {
  std::error_code missing_or_not_ours;
  const fs::perms allowed = fs::status(file, missing_or_not_ours).permissions();
  fs::perms withheld = fs::perms::none;
  if ((allowed & fs::perms::group_read) == fs::perms::none) withheld |= fs::perms::group_all;
  if ((allowed & fs::perms::others_read) == fs::perms::none) withheld |= fs::perms::others_all;
  permissions(folder, withheld, fs::perm_options::remove, missing_or_not_ours);
}

// Only these are ever removed, so that a user's own files in the folder are safe.
void remove_files(const Path& folder, std::initializer_list<std::string_view> extensions) {
  for (const std::string_view extension : extensions) {
    std::vector<Path> files;
    for (const Path& file : fs::directory_iterator(folder)) {
      if (file.extension() == extension && (is_writers_file(file) || is_checkpoint(file)))
        files.push_back(file);
    }
    // Freeing a large file's pages takes about half as long as writing them did.
    for_each_in_parallel(std::ssize(files), [&](int64_t i) { remove(files[i]); });
  }
}

}  // namespace

std::optional<std::string> difference(const JournalHeader& there, const Job& job,
                                      const Studies& studies) {
  for (const JournalHeader::SweepPlan& sweep : there.sweeps) {
    if (auto found = model_difference(sweep.study, sweep.model_version, job)) return found;
  }
  if (auto found = config_difference(there.config, job, studies)) return found;
  if (!there.has_same_blocks(job.header))
    return "was cut into other blocks by another version of Parlour, which can finish it";
  if (there.reuse == job.header.reuse) return std::nullopt;
  return "did not reuse the same work as the others; delete it, and run its shard again with "
         "their --reuse files";
}

std::string how_to_keep_progress(const Path& folder) {
  return fmt::format(
      "`parlour snapshot {} -o kept.h5` keeps its finished sweeps and sampled points, and --reuse "
      "kept.h5 takes them",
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
  require_writable(file_);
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
    if (saved->has_same_blocks(job_.header)) refuse_own_work(folder_, saved->shard, job_);
    keep_or_refuse(folder_, fmt::format("{} ({})", difference(*saved, job_, studies_).value_or(""),
                                        how_to_keep_progress(folder_)));
    return State::other_progress;
  }
  return saved && of_file == State::empty ? State::own_progress : of_file;
}

Destination::State Destination::look_at_file() const {
  if (const auto part = read_header(file_)) return look_at_part(*part);
  std::optional<ResultFile> result;
  std::optional<std::string> objection;
  try {
    result.emplace(open_result(file_));
    objection = difference_from_job(*result);
  } catch (const InUse&) {
    throw;  // it may well be this job's, which even --overwrite leaves alone
  } catch (const Failure& fault) {
    if (result) return replace_or_fail(fault);
    return keep_or_refuse(file_, fmt::format("exists already ({})", fault.what()));
  }
  if (objection) return look_at_other_result(*result, *objection);
  if (job_.header.shard) refuse_own_work(file_, std::nullopt, job_);
  return look_at_own_result(*result);
}

Destination::State Destination::look_at_part(const JournalHeader& part) const {
  if (part.identity() == job_.header.identity()) {
    const bool is_sound = recover(file_, job_.header, check_stop_).is_whole(part);
    return is_sound ? State::finished : State::damaged_part;
  }
  if (part.has_same_blocks(job_.header)) refuse_own_work(file_, part.shard, job_);
  return keep_or_refuse(file_, difference(part, job_, studies_).value_or(""));
}

std::optional<std::string> Destination::difference_from_job(const ResultFile& result) const {
  for (const Study* theirs : users_studies_in(result)) {
    if (auto found = model_difference(theirs->name, theirs->model_version, job_)) return found;
  }
  if (auto found = config_difference(result.config_text(), job_, studies_)) return found;
  if (is_snapshot(result)) return "is a snapshot";
  for (const Sweep& ours : job_.config.sweeps) {
    const int64_t there = result.sweep(ours.name).whole_attribute("model_version");
    if (auto found = model_difference(ours.study->name, there, job_)) return found;
  }
  return std::nullopt;
}

bool Destination::is_reused(const ResultFile& result) const {
  return !job_.header.reuse.empty() && job_.header.reuse.has(fingerprint_of(result));
}

bool Destination::may_grow_over(const ResultFile& result) const {
  if (job_.header.shard || !is_reused(result)) return false;
  if (overwrite_) return true;
  // This may be a copy of the reused file, to which its owner has added something.
  return job_.header.reuse.superseded.contains(fingerprint_of(result)) &&
         additions_to(result.root(), Result(file_, studies_).config.sweeps).empty();
}

Destination::State Destination::look_at_other_result(const ResultFile& result,
                                                     const std::string& objection) const {
  if (overwrite_ || may_grow_over(result)) return State::empty;
  if (is_reused(result)) return keep_or_refuse(file_, objection + ", and some of it would be lost");
  return keep_or_refuse(file_, fmt::format("{} (with another -o, --reuse {} takes what it can)",
                                           objection, file_.string()));
}

Destination::State Destination::look_at_own_result(const ResultFile& result) const {
  try {
    require_sound(result, job_.config, check_stop_);
  } catch (const Failure& damage) {
    return replace_or_fail(damage);
  }
  if (const std::optional<std::string> corrected = correction_in(result, job_)) {
    if (may_grow_over(result)) return State::empty;
    return keep_or_refuse(
        file_, fmt::format("holds a value that has since been corrected ({}), and --reuse {} mends "
                           "that without computing its samples again",
                           *corrected, file_.string()));
  }
  const bool is_to_be_relabelled =
      may_grow_over(result) && !has_metadata(file_, job_.config.metadata);
  return is_to_be_relabelled ? State::empty : State::finished;
}

Destination::State Destination::replace_or_fail(const Failure& damage) const {
  if (overwrite_) return State::empty;
  throw Failure(fmt::format("{}. With --overwrite, this command computes it again", damage.what()));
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
  keep_as_private_as(file_, folder_);
  remove_files(folder_, {".draft"});
  if (state_ == State::other_progress) {
    remove_files(folder_, {".checkpoint", ".previous", ".chunks", ".totals"});
    remove_reuse_links(folder_);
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

void Destination::publish(const std::function<void()>& write) {
  try {
    write();
    check_claim();
    if (!overwrite_ && exists(file_)) look_at_file();  // it may have been put there meanwhile
    put_in_place(draft_, file_);
  } catch (const Failure& fault) {
    unlink(draft_.c_str());
    throw Failure(
        fmt::format("cannot finish {}: {}; no work is lost, so run the same command again",
                    file_.string(), fault.what()));
  } catch (...) {
    unlink(draft_.c_str());
    throw;
  }
  remove_folder();
}

void Destination::remove_folder() {
  remove_files(folder_, {".draft", ".checkpoint", ".previous", ".chunks", ".totals"});
  remove_reuse_links(folder_);
  lease_.reset();
  rmdir(folder_.c_str());
}

}  // namespace parlour
