#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <vector>

#include "engine/schedule.hpp"

namespace parlour {

// Hands one rank's unfinished blocks to its threads, in order, as memory allows.
class BlockQueue {
 public:
  struct Turn {
    int64_t sweep = 0;
    int64_t block = 0;
  };

  // `memory` is what the blocks in flight may use between them.
  BlockQueue(const Job& job, const std::vector<SavedBlocks>& saved, std::vector<Stage> stages,
             Shard rank, double memory);

  // Waits until the block fits in memory. Empty when none is left.
  std::optional<Turn> take();
  void give_back_memory(const Turn& turn);

 private:
  std::optional<Turn> advance();

  const Job& job_;
  const std::vector<SavedBlocks>& saved_;
  const std::vector<Stage> stages_;
  const Shard rank_;
  std::vector<double> block_memory_;  // by sweep

  std::mutex mutex_;
  std::condition_variable memory_freed_;
  size_t stage_ = 0;
  int64_t turn_ = 0;
  int64_t dealt_ = 0;  // to all ranks
  double free_memory_;
  int in_flight_ = 0;
};

}  // namespace parlour
