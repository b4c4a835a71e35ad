#pragma once

#include <functional>
#include <optional>
#include <string>

#include "engine/job.hpp"
#include "journal/lease.hpp"
#include "journal/reader.hpp"
#include "result/reader.hpp"

namespace parlour {

// FILE and its folder FILE.partial: whose they are, and the one way in which FILE comes to exist.
class Destination {
 public:
  // Looks, and changes nothing. Refuses a FILE that cannot be written, and unless `overwrite` is
  // set, a damaged FILE, or a FILE or folder that holds other work. `studies` serves to read that
  // work's config.
  Destination(const Job& job, const Studies& studies, const Path& file, bool overwrite,
              StopCheck check_stop);
  // Takes away a folder in which nothing was ever saved.
  ~Destination();

  const Path& folder() const { return folder_; }
  bool is_finished() const {
    return state_ == State::finished || state_ == State::finished_with_leftovers;
  }
  bool has_progress() const { return state_ == State::own_progress; }
  double free_bytes() const;

  // Becomes the folder's one writer, and clears it of other work. FILE may turn out to be finished.
  void claim();
  bool has_lost_claim() const { return lease_->is_lost(); }
  void check_claim() const;
  const Path& draft() const { return draft_; }
  // `write` makes the whole file at draft(). It then becomes FILE, and the folder goes.
  void publish(const std::function<void()>& write);

 private:
  enum class State {
    empty,                    // nothing of this job is there, and nothing is in the way
    own_progress,             // the folder holds some of this job
    other_progress,           // the folder holds other work, which --overwrite gives up
    damaged_part,             // FILE is this shard's part, with some of it lost
    finished,                 // FILE is whole
    finished_with_leftovers,  // and a kill just after publishing has left its folder behind
  };

  State look() const;
  State look_at_file() const;
  State look_at_part(const JournalHeader& part) const;
  State look_at_own_result(const ResultFile& result) const;
  State look_at_other_result(const ResultFile& result, const std::string& objection) const;
  std::optional<std::string> difference_from_job(const ResultFile& result) const;
  bool is_reused(const ResultFile& result) const;
  bool may_grow_over(const ResultFile& result) const;
  State keep_or_refuse(const Path& path, const std::string& objection) const;
  State replace_or_fail(const Failure& damage) const;
  void remove_folder();

  const Job& job_;
  const Studies& studies_;
  const Path file_;
  const Path folder_;
  const Path draft_ = folder_ / ("writer-" + unique_name() + ".draft");
  const bool overwrite_;
  const StopCheck check_stop_;

  State state_ = State::empty;
  std::optional<Lease> lease_;
};

// How the work that `there` describes differs from a job's, as in "is of another config (...)".
// Empty if it does not. Shards are not compared.
std::optional<std::string> difference(const JournalHeader& there, const Job& job,
                                      const Studies& studies);

// Advice for one who is about to change the config of an unfinished run.
std::string how_to_keep_progress(const Path& folder);

}  // namespace parlour
