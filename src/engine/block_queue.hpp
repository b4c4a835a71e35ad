#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <vector>

#include "engine/dealing.hpp"
#include "engine/schedule.hpp"

namespace parlour {

// Hands a batch's unfinished blocks to this rank's threads, in order, as memory allows.
class BlockQueue {
 public:
  struct Turn {
    int64_t sweep = 0;
    int64_t block = 0;
  };

  // `memory` is what the blocks in flight may use between them.
  BlockQueue(const Job& job, const std::vector<SavedBlocks>& saved, std::vector<Stage> stages,
             int threads, double memory);

  // Waits until a block has been dealt, and fits in memory. Empty when none is left.
  std::optional<Turn> take();
  void finish(const Turn& turn);
  // From now on, none is left.
  void close();

  // The rest is for the main thread. All ranks take part in a round of dealing.
  bool expects_more() const { return !is_closed_ && !stock_.is_last(); }
  void deal(Team& team);
  // Returns early if there is nothing for any thread to do.
  void wait_while_busy(double seconds);

 private:
  Turn block_in(int64_t turn) const;
  IsWanted wanted_turns() const;

  const Job& job_;
  const std::vector<SavedBlocks>& saved_;
  const std::vector<Stage> stages_;
  const std::vector<int64_t> first_turns_;  // of each stage, and then the number of all turns
  const int threads_;
  std::vector<double> block_memory_;  // by sweep
  Dealer dealer_;                     // only the lead's is used

  std::mutex mutex_;
  std::condition_variable may_take_;
  std::condition_variable all_idle_;
  Stock stock_;
  double free_memory_;
  int in_flight_ = 0;
  bool is_memory_full_ = false;
  bool is_closed_ = false;
};

}  // namespace parlour
