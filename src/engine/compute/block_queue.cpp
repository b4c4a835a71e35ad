#include "engine/compute/block_queue.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

#include "journal/shards.hpp"

namespace parlour {
namespace {

std::vector<int64_t> first_positions_of(const std::vector<Stage>& stages) {
  std::vector<int64_t> first_positions{0};
  for (const Stage& stage : stages)
    first_positions.push_back(first_positions.back() + stage.positions);
  return first_positions;
}

}  // namespace

BlockQueue::BlockQueue(const Job& job, const std::vector<SavedBlocks>& saved,
                       std::vector<Stage> stages, int threads, double memory)
    : job_(job),
      saved_(saved),
      stages_(std::move(stages)),
      first_positions_(first_positions_of(stages_)),
      threads_(threads),
      dealer_(first_positions_.back(), wanted_positions()),
      backlog_(wanted_positions()),
      free_memory_(memory) {
  for (const PlannedSweep& planned : job.sweeps) {
    block_memory_.push_back(planned.plan->memory().block);
  }
}

SweepBlock BlockQueue::block_at(int64_t position) const {
  const auto index =
      std::ranges::upper_bound(first_positions_, position) - first_positions_.begin() - 1;
  const Stage& stage = stages_[index];
  return {stage.sweep, stage.block_at(position - first_positions_[index])};
}

IsWanted BlockQueue::wanted_positions() const {
  return [this](int64_t position) {
    const auto [sweep, block] = block_at(position);
    return is_due(job_.header, sweep, block) && !saved_[sweep].is_whole(block);
  };
}

// A block that must wait for memory stays in the backlog, where another rank can still have it.
std::optional<SweepBlock> BlockQueue::take() {
  for (std::unique_lock lock(mutex_); !is_closed_; may_take_.wait(lock)) {
    const std::optional<int64_t> next = backlog_.next_position();
    if (!next && backlog_.is_last()) break;
    if (!next) continue;
    const SweepBlock taken = block_at(*next);
    is_memory_full_ = in_flight_ > 0 && block_memory_[taken.sweep] > free_memory_;
    if (is_memory_full_) break;
    backlog_.begin_next_position();
    free_memory_ -= block_memory_[taken.sweep];
    ++in_flight_;
    return taken;
  }
  return std::nullopt;
}

bool BlockQueue::finish(const SweepBlock& taken) {
  const std::lock_guard lock(mutex_);
  free_memory_ += block_memory_[taken.sweep];
  --in_flight_;
  if (in_flight_ == 0 && !backlog_.next_position()) all_idle_.notify_all();
  return std::exchange(is_memory_full_, false);
}

void BlockQueue::close() {
  const std::lock_guard lock(mutex_);
  is_closed_ = true;
  may_take_.notify_all();
}

void BlockQueue::deal(Communicator& ranks) {
  std::unique_lock lock(mutex_);
  const Request request = backlog_.request(threads_, is_memory_full_ ? 0 : threads_ - in_flight_);
  lock.unlock();
  const auto given = ranks.ask_lead<Request, Deal>(
      request, [&](std::span<const Request> requests) { return dealer_.deal(requests); });
  lock.lock();
  backlog_.receive(given);
  may_take_.notify_all();
}

void BlockQueue::wait_while_busy(double seconds) {
  std::unique_lock lock(mutex_);
  all_idle_.wait_for(lock, std::chrono::duration<double>(seconds),
                     [&] { return in_flight_ == 0 && !backlog_.next_position(); });
}

}  // namespace parlour
