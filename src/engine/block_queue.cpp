#include "engine/block_queue.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

#include "journal/shards.hpp"

namespace parlour {
namespace {

std::vector<int64_t> first_turns_of(const std::vector<Stage>& stages) {
  std::vector<int64_t> first_turns{0};
  for (const Stage& stage : stages) first_turns.push_back(first_turns.back() + stage.turns);
  return first_turns;
}

}  // namespace

BlockQueue::BlockQueue(const Job& job, const std::vector<SavedBlocks>& saved,
                       std::vector<Stage> stages, int threads, double memory)
    : job_(job),
      saved_(saved),
      stages_(std::move(stages)),
      first_turns_(first_turns_of(stages_)),
      threads_(threads),
      dealer_(first_turns_.back(), wanted_turns()),
      stock_(wanted_turns()),
      free_memory_(memory) {
  for (const PlannedSweep& planned : job.sweeps) {
    block_memory_.push_back(planned.plan->memory().block);
  }
}

BlockQueue::Turn BlockQueue::block_in(int64_t turn) const {
  const auto index = std::ranges::upper_bound(first_turns_, turn) - first_turns_.begin() - 1;
  const Stage& stage = stages_[index];
  return {stage.sweep, stage.block_in_turn(turn - first_turns_[index])};
}

IsWanted BlockQueue::wanted_turns() const {
  return [this](int64_t turn) {
    const auto [sweep, block] = block_in(turn);
    return is_due(job_.header, sweep, block) && !saved_[sweep].is_whole(block);
  };
}

// A block that must wait for memory stays in the stock, where another rank can still have it.
std::optional<BlockQueue::Turn> BlockQueue::take() {
  for (std::unique_lock lock(mutex_); !is_closed_; may_take_.wait(lock)) {
    const std::optional<int64_t> next = stock_.next_turn();
    if (!next && stock_.is_last()) break;
    if (!next) continue;
    const Turn turn = block_in(*next);
    is_memory_full_ = in_flight_ > 0 && block_memory_[turn.sweep] > free_memory_;
    if (is_memory_full_) continue;
    stock_.begin_next_turn();
    free_memory_ -= block_memory_[turn.sweep];
    ++in_flight_;
    return turn;
  }
  return std::nullopt;
}

void BlockQueue::finish(const Turn& turn) {
  const std::lock_guard lock(mutex_);
  free_memory_ += block_memory_[turn.sweep];
  --in_flight_;
  if (std::exchange(is_memory_full_, false)) may_take_.notify_all();
  if (in_flight_ == 0 && !stock_.next_turn()) all_idle_.notify_all();
}

void BlockQueue::close() {
  const std::lock_guard lock(mutex_);
  is_closed_ = true;
  may_take_.notify_all();
}

void BlockQueue::deal(Team& team) {
  std::unique_lock lock(mutex_);
  const Request request = stock_.request(threads_, is_memory_full_ ? 0 : threads_ - in_flight_);
  lock.unlock();
  const auto given = team.ask_lead<Request, Deal>(
      request, [&](std::span<const Request> requests) { return dealer_.deal(requests); });
  lock.lock();
  stock_.receive(given);
  may_take_.notify_all();
}

void BlockQueue::wait_while_busy(double seconds) {
  std::unique_lock lock(mutex_);
  all_idle_.wait_for(lock, std::chrono::duration<double>(seconds),
                     [&] { return in_flight_ == 0 && !stock_.next_turn(); });
}

}  // namespace parlour
