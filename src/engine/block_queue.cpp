#include "engine/block_queue.hpp"

#include "journal/shards.hpp"

namespace parlour {

BlockQueue::BlockQueue(const Job& job, const std::vector<SavedBlocks>& saved, Shard rank,
                       double memory)
    : job_(job), saved_(saved), rank_(rank), free_memory_(memory) {
  for (const PlannedSweep& planned : job.sweeps) {
    block_memory_.push_back(planned.plan->memory().block);
  }
}

std::optional<BlockQueue::Turn> BlockQueue::advance() {
  const Shard shard = share_of(job_.header);
  for (; sweep_ < std::ssize(saved_); ++sweep_, round_ = 0) {
    const int64_t rounds = blocks_of(rank_, sweep_, blocks_due(job_.header, sweep_));
    while (round_ < rounds) {
      // Ranks share out the rounds of their shard as shards do the blocks.
      const int64_t shards_round = block_of(rank_, sweep_, round_);
      ++round_;
      const int64_t block = block_of(shard, sweep_, shards_round);
      if (!saved_[sweep_].is_whole(block)) return Turn{sweep_, block};
    }
  }
  return std::nullopt;
}

std::optional<BlockQueue::Turn> BlockQueue::take() {
  std::unique_lock lock(mutex_);
  const std::optional<Turn> turn = advance();
  if (!turn) return turn;
  const double needed = block_memory_[turn->sweep];
  memory_freed_.wait(lock, [&] { return in_flight_ == 0 || needed <= free_memory_; });
  free_memory_ -= needed;
  ++in_flight_;
  return turn;
}

void BlockQueue::give_back_memory(const Turn& turn) {
  const std::lock_guard lock(mutex_);
  free_memory_ += block_memory_[turn.sweep];
  --in_flight_;
  memory_freed_.notify_all();
}

}  // namespace parlour
