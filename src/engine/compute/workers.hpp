#pragma once

#include <atomic>
#include <exception>
#include <future>
#include <mutex>
#include <vector>

#include "core/stopwatch.hpp"
#include "engine/compute/block_queue.hpp"
#include "journal/checkpoint.hpp"
#include "journal/writer.hpp"
#include "system/stop.hpp"

namespace parlour {

// Computes a queue's blocks on all the team's threads, and saves them every few seconds.
class Workers {
 public:
  struct Done {
    std::atomic<int64_t> blocks = 0;
    std::atomic<double> weight = 0;  // with the finished share of the blocks in flight
  };

  // `machine` says in the result file what the blocks ran on. Earlier runs left `checkpoints`.
  Workers(const Job& job, const std::vector<SavedBlocks>& saved, BlockQueue& queue,
          JournalWriter& journal, Stop& stop, std::string machine,
          const std::set<CheckpointName>& checkpoints);

  // Returns when no block is left or there is a stop. A fault asks for a stop, and is kept.
  void run();

  // For another thread. True once run() has ended, and what it finished is saved.
  bool wait_for(double seconds) const;
  // Throws the first fault that any thread met.
  void rethrow() const;

  // By sweep, in this run.
  const std::vector<Done>& done() const { return done_; }
  // Whether any of that is in the journal, or any checkpoint is.
  bool has_saved() const { return has_saved_ || checkpoints_saved_ > 0; }

 private:
  void take_blocks();
  void compute(SweepBlock taken);
  void compute_from(SweepBlock taken, const std::optional<Path>& checkpoint);
  void save_if_due();
  void save();
  void stopping_on_fault(const std::function<void()>& work);

  const Job& job_;
  const std::vector<SavedBlocks>& saved_;
  BlockQueue& queue_;
  JournalWriter& journal_;
  Stop& stop_;
  const std::string machine_;
  const std::set<CheckpointName>& earlier_checkpoints_;

  std::vector<Done> done_;
  std::atomic<bool> has_saved_ = false;
  std::atomic<int64_t> checkpoints_saved_ = 0;
  std::mutex listing_;
  std::vector<CheckpointName> spent_checkpoints_;  // of blocks that are finished, but not yet saved
  std::once_flag first_fault_;
  std::exception_ptr fault_;
  Stopwatch since_save_;
  std::promise<void> ending_;
  const std::future<void> end_ = ending_.get_future();
};

}  // namespace parlour
