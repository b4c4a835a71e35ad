#include "engine/block_queue.hpp"

#include "journal/shards.hpp"

namespace parlour {

BlockQueue::BlockQueue(const Job& job, const std::vector<SavedBlocks>& saved,
                       std::vector<Stage> stages, Shard rank, double memory)
    : job_(job), saved_(saved), stages_(std::move(stages)), rank_(rank), free_memory_(memory) {
  for (const PlannedSweep& planned : job.sweeps) {
    block_memory_.push_back(planned.plan->memory().block);
  }
}

// Every rank goes through the same list, and they share out its blocks as shards do a sweep's.
std::optional<BlockQueue::Turn> BlockQueue::advance() {
  for (; stage_ < stages_.size(); ++stage_) {
    const Stage& stage = stages_[stage_];
    while (turn_ < stage.turns) {
      const int64_t block = stage.block_in_turn(turn_++);
      if (!is_due(job_.header, stage.sweep, block) || saved_[stage.sweep].is_whole(block)) continue;
      if (shard_of(rank_.count, 0, dealt_++) == rank_.index) return Turn{stage.sweep, block};
    }
    turn_ = 0;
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
