#include "engine/compute/workers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <utility>

#include "core/parallel.hpp"
#include "engine/compute/block_keeper.hpp"
#include "engine/compute/block_run.hpp"
#include "system/log.hpp"
#include "system/threads.hpp"

namespace parlour {
namespace {

constexpr double seconds_between_saves = 2;

}  // namespace

Workers::Workers(const Job& job, const std::vector<SavedBlocks>& saved, BlockQueue& queue,
                 JournalWriter& journal, Stop& stop, std::string machine,
                 const std::set<CheckpointName>& checkpoints)
    : job_(job),
      saved_(saved),
      queue_(queue),
      journal_(journal),
      stop_(stop),
      machine_(std::move(machine)),
      earlier_checkpoints_(checkpoints),
      done_(job.sweeps.size()) {}

void Workers::run() {
  stopping_on_fault([&] {
    const std::jthread saving =
        repeat_every(std::chrono::milliseconds(100), [&] { save_if_due(); });
    for_each_in_parallel(team_size(), [&](int64_t /*thread*/) { take_blocks(); });
  });
  stopping_on_fault([&] { save(); });
  ending_.set_value();
}

bool Workers::wait_for(double seconds) const {
  return end_.wait_for(std::chrono::duration<double>(seconds)) == std::future_status::ready;
}

void Workers::rethrow() const {
  if (fault_) std::rethrow_exception(fault_);
}

void Workers::stopping_on_fault(const std::function<void()>& work) {
  try {
    work();
  } catch (const Stopped&) {
    return;  // the block is left for the next run
  } catch (...) {
    std::call_once(first_fault_, [&] { fault_ = std::current_exception(); });
    stop_.request();
  }
}

void Workers::take_blocks() {
  const std::function<void()> join_in = [this] { stopping_on_fault([&] { take_blocks(); }); };
  while (!stop_.is_requested()) {
    const std::optional<SweepBlock> taken = queue_.take();
    if (!taken) break;
    stopping_on_fault([&] { compute(*taken); });
    if (!queue_.finish(*taken)) continue;
    // The memory that is now free may be enough for several.
    for (int thread = 1; thread < team_size(); ++thread) give_to_idle_thread(join_in);
  }
}

// From the newest checkpoint that can be used, and otherwise from the beginning.
void Workers::compute(SweepBlock taken) {
  stop_.poll();
  const CheckpointName name{taken.sweep, taken.block};
  for (const Path& file : earlier_checkpoints_.contains(name) ? name.files(journal_.folder())
                                                              : std::array<Path, 2>()) {
    if (file.empty() || !exists(file)) continue;
    try {
      return compute_from(taken, file);
    } catch (const UnusableCheckpoint& fault) {
      log::warning(fmt::format("{} is passed over, since {}; that much of its block is done again",
                               file.string(), fault.what()));
      remove(file);
    }
  }
  compute_from(taken, std::nullopt);
}

void Workers::compute_from(SweepBlock taken, const std::optional<Path>& checkpoint) {
  const PlannedSweep& planned = job_.sweeps[taken.sweep];
  const double weight = planned.plan->weight(taken.block);
  std::atomic<double> share_shown = 0;
  const auto show = [&](double share) {
    done_[taken.sweep].weight += (share - share_shown.exchange(share)) * weight;
  };
  std::optional<BlockKeeper> keeper;
  BlockRun run(
      planned,
      [&](int64_t array, const Chunk& chunk) {
        journal_.add_chunk({taken.sweep, taken.block, array, chunk});
      },
      [&](double share) {
        keeper->poll_stop();
        show(share);
      });
  const CheckpointName name{taken.sweep, taken.block};
  bool has_checkpoint = checkpoint.has_value();
  run.own_keeper = &keeper.emplace(name, run, journal_, stop_, [&] {
    has_checkpoint = true;
    ++checkpoints_saved_;
  });
  if (checkpoint) keeper->load(*checkpoint);
  try {
    planned.plan->compute(taken.block, run);
  } catch (const Stopped&) {
    keeper->save_finished_pieces();
    throw;
  }

  if (!saved_[taken.sweep].counted.contains(taken.block)) {
    SweepProgress finished;
    finished.blocks.insert(taken.block);
    if (run.chunks() > 0) finished.chunk_counts[taken.block] = run.chunks();
    finished.microseconds = std::llround(keeper->processor_seconds_so_far() * 1e6);
    // Computed afresh, a block that took from an earlier result could come out otherwise.
    if (planned.is_sample(taken.block) && !run.took_earlier()) {
      finished.samples[taken.block] = {run.digest(), finished.microseconds};
    } else if (planned.earlier_samples.contains(taken.block)) {
      finished.samples[taken.block] = planned.earlier_samples.at(taken.block);
    }
    finished.totals = std::move(run.totals);
    finished.machines.insert(machine_);
    journal_.add_block(taken.sweep, std::move(finished));
  }
  if (has_checkpoint) {
    const std::lock_guard lock(listing_);
    spent_checkpoints_.push_back(name);
  }
  show(1);
  ++done_[taken.sweep].blocks;
}

void Workers::save_if_due() {
  // A launcher may follow its signal with a kill, so a stop saves at once.
  if (since_save_.seconds() < seconds_between_saves && !stop_.is_requested()) return;
  since_save_ = Stopwatch();
  stopping_on_fault([&] {
    save();
    journal_.sync();
  });
}

void Workers::save() {
  const bool has_work =
      std::ranges::any_of(done_, [](const Done& done) { return done.blocks > 0; });
  std::unique_lock lock(listing_);
  const std::vector<CheckpointName> spent = std::exchange(spent_checkpoints_, {});
  lock.unlock();
  journal_.save();
  has_saved_ = has_work;
  if (spent.empty()) return;
  journal_.sync();
  for (const CheckpointName& name : spent) name.remove_from(journal_.folder());
}

}  // namespace parlour
