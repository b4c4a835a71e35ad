#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <vector>

#include "engine/compute/dealing.hpp"
#include "engine/compute/schedule.hpp"

namespace parlour {

struct SweepBlock {
  int64_t sweep = 0;
  int64_t block = 0;
};

// Gives a batch's unfinished blocks to this rank's threads, in order, as memory allows.
class BlockQueue {
 public:
  // `memory` is what the blocks in flight may use between them.
  BlockQueue(const Job& job, const std::vector<SavedBlocks>& saved, std::vector<Stage> stages,
             int threads, double memory);

  // Waits until a block has been dealt. Empty when none is left, and also when the next does not
  // fit in memory: the thread is then free to help with those in flight.
  std::optional<SweepBlock> take();
  // Gives whether any thread was turned away for want of memory.
  bool finish(const SweepBlock& taken);
  // From now on, none is left.
  void close();

  // The rest is for the thread that watches. All ranks take part in a round of dealing.
  bool expects_more() const { return !is_closed_ && !backlog_.is_last(); }
  void deal(Communicator& ranks);
  // Returns early if there is nothing for any thread to do.
  void wait_while_busy(double seconds);

 private:
  SweepBlock block_at(int64_t position) const;
  IsWanted wanted_positions() const;

  const Job& job_;
  const std::vector<SavedBlocks>& saved_;
  const std::vector<Stage> stages_;
  const std::vector<int64_t> first_positions_;  // of each stage, and then the end of the last
  const int threads_;
  std::vector<double> block_memory_;  // by sweep
  Dealer dealer_;                     // only the lead's is used

  std::mutex mutex_;
  std::condition_variable may_take_;
  std::condition_variable all_idle_;
  Backlog backlog_;
  double free_memory_;
  int in_flight_ = 0;
  bool is_memory_full_ = false;
  bool is_closed_ = false;
};

}  // namespace parlour
