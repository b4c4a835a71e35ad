#include "engine/reuse/resumed_reuse.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/errors.hpp"
#include "engine/destination.hpp"
#include "engine/reuse/survey.hpp"
#include "journal/index.hpp"
#include "journal/shards.hpp"
#include "system/log.hpp"

namespace parlour {
namespace {

size_t place_in(const Config& config, const std::string& sweep) {
  return std::ranges::lower_bound(config.sweeps, sweep, {}, &Sweep::name) - config.sweeps.begin();
}

class Resumption {
 public:
  Resumption(Job& job, Path journal, const JournalHeader& saved)
      : job_(job), journal_(std::move(journal)), links_(reuse_links_in(journal_)) {
    job_.header.reuse = saved.reuse;
    job_.header.reused_microseconds = saved.reused_microseconds;
  }

  ReusedFiles carry_on(const ReusedFiles& given, const Path& output, const Studies& studies) {
    ReusedFiles files = files_of_list(given, output, studies);
    for (const ReuseList::Taking& taking : list().takings) {
      if (find_file(files, taking.file) == nullptr) require_complete(taking);
    }
    for (const ReusedFile& file : given) {
      if (!list().has(file.fingerprint)) pass_over(file);
    }
    for (const ReusedFile& file : files) take_listed(file);
    return files;
  }

 private:
  const ReuseList& list() const { return job_.header.reuse; }

  const Recovered& saved() {
    if (!saved_) saved_ = recover(journal_, job_.header, [] {});
    return *saved_;
  }

  // Those of the list that are still to be found, in the order in which they were first given.
  ReusedFiles files_of_list(const ReusedFiles& given, const Path& output,
                            const Studies& studies) const {
    ReusedFiles files;
    const auto add = [&](const ReusedFile& file) {
      if (find_file(files, file.fingerprint) == nullptr) files.push_back(file);
    };
    const auto add_if_listed = [&](const Path& path) {
      try {
        const std::string fingerprint = fingerprint_of(open_result(path));
        if (list().has(fingerprint) && find_file(files, fingerprint) == nullptr)
          files.emplace_back(path, studies, Checking::every_value);
      } catch (const Failure& fault) {
        log::debug(fault.what());
      }
    };
    for (const ReuseLink& link : links_) {
      if (const ReusedFile* file = find_file(given, link.fingerprint)) add(*file);
      std::ranges::for_each(link.paths, add_if_listed);
    }
    for (const ReusedFile& file : given) {
      if (list().has(file.fingerprint)) add(file);
    }
    if (!list().empty() && is_hdf5(output)) add_if_listed(output);
    return files;
  }

  void require_complete(const ReuseList::Taking& taking) {
    const size_t sweep = place_in(job_.config, taking.sweep);
    if (saved().lacking_chunks.at(sweep).empty() &&
        saved().progress.sweeps[sweep].blocks.size() ==
            blocks_due(job_.header, static_cast<int64_t>(sweep)))
      return;
    const auto link = std::ranges::find(links_, taking.file, &ReuseLink::fingerprint);
    const std::string file = link != links_.end()
                                 ? link->paths.front().string() + ", which is gone or has changed"
                                 : "a file that is not given, or has changed";
    throw BadInput(fmt::format(
        "{0} was begun with --reuse, and its sweep {1} still needs the sweep {2} of {3}; give that "
        "file as it was with --reuse. If it is lost, {4} once you have deleted {0}",
        journal_.string(), taking.sweep, taking.their_sweep, file, how_to_keep_progress(journal_)));
  }

  // Saved work cannot be joined to work that reuses more, so the greater of the two should stay.
  void pass_over(const ReusedFile& file) {
    constexpr double seconds_worth_a_refusal = 60;
    const double offered =
        survey_of(file, job_).cpu_seconds() / static_cast<double>(share_of(job_.header).count);
    if (offered > seconds_worth_a_refusal && offered > seconds_saved() + seconds_worth_a_refusal) {
      throw BadInput(fmt::format(
          "{0} was begun without --reuse {1}, which offers more work than it holds ({2} against "
          "{3}); leave that option out to carry on. To use both, {4} once you have deleted {0}",
          journal_.string(), file.path().string(), rough_time(offered), rough_time(seconds_saved()),
          how_to_keep_progress(journal_)));
    }
    log::info(fmt::format("--reuse {} is passed over, since {} was begun without it",
                          file.path().string(), journal_.string()));
  }

  double seconds_saved() {
    double microseconds = 0;
    for (const auto& [sweep, reused] : job_.header.reused_microseconds)
      microseconds +=
          static_cast<double>(reused) / static_cast<double>(share_of(job_.header).count);
    for (const SweepProgress& sweep : saved().progress.sweeps)
      microseconds += static_cast<double>(sweep.microseconds);
    return 1e-6 * microseconds;
  }

  void take_listed(const ReusedFile& file) {
    for (const ReuseList::Taking& taking : list().takings) {
      if (taking.file != file.fingerprint) continue;
      take_from(file.sweeps.at(place_in(file.result->config, taking.their_sweep)), taking.infers,
                job_.sweeps.at(place_in(job_.config, taking.sweep)));
    }
    log::info(fmt::format("reusing {}, as {} did", file.path().string(), journal_.string()));
  }

  Job& job_;
  const Path journal_;
  const std::vector<ReuseLink> links_;
  std::optional<Recovered> saved_;
};

}  // namespace

ReusedFiles resume_reuse(Job& job, const Path& journal, const JournalHeader& saved,
                         const ReusedFiles& given, const Path& output, const Studies& studies) {
  return Resumption(job, journal, saved).carry_on(given, output, studies);
}

}  // namespace parlour
