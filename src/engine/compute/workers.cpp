#include "engine/compute/workers.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "engine/compute/block_run.hpp"
#include "system/stopwatch.hpp"
#include "system/threads.hpp"

namespace parlour {
namespace {

constexpr double seconds_between_saves = 2;
// Most blocks that are in flight at a stop can finish in this time.
constexpr double grace_seconds = 1;

bool is_ready_within(const std::future<void>& task, double seconds) {
  return task.wait_for(std::chrono::duration<double>(seconds)) == std::future_status::ready;
}

}  // namespace

Workers::Workers(const Job& job, const std::vector<SavedBlocks>& saved, BlockQueue& queue,
                 JournalWriter& journal, Stop& stop, int threads, std::string machine)
    : job_(job),
      saved_(saved),
      queue_(queue),
      journal_(journal),
      stop_(stop),
      machine_(std::move(machine)),
      done_(job.sweeps.size()),
      saving_(std::async(std::launch::async, &Workers::compute_and_save, this, threads)) {}

Workers::~Workers() {
  if (!wait_for(0)) stop_.request();
  queue_.close();
}

bool Workers::wait_for(double seconds) const { return is_ready_within(saving_, seconds); }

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

void Workers::compute_all(int threads) {
  stopping_on_fault([&] { on_threads(threads, [&] { take_blocks(); }); });
}

void Workers::take_blocks() {
  while (!stop_.is_requested()) {
    const std::optional<SweepBlock> taken = queue_.take();
    if (!taken) break;
    stopping_on_fault([&] { compute(*taken); });
    queue_.finish(*taken);
  }
}

void Workers::compute(SweepBlock taken) {
  stop_.poll();
  const PlannedSweep& planned = job_.sweeps[taken.sweep];
  const double weight = planned.plan->weight(taken.block);
  double share_shown = 0;
  const auto show = [&](double share) {
    done_[taken.sweep].weight += (share - share_shown) * weight;
    share_shown = share;
  };

  const Stopwatch processor_time(CLOCK_THREAD_CPUTIME_ID);
  BlockRun run(
      planned,
      [&](int64_t array, Chunk&& chunk) {
        journal_.add_chunk({taken.sweep, taken.block, array, std::move(chunk)});
      },
      [&](double share) {
        stop_.poll(grace_seconds);
        show(share);
      });
  planned.plan->compute(taken.block, run);

  if (!saved_[taken.sweep].counted.contains(taken.block)) {
    SweepProgress finished;
    finished.blocks.insert(taken.block);
    if (run.chunks() > 0) finished.chunk_counts[taken.block] = run.chunks();
    finished.microseconds = std::llround(processor_time.seconds() * 1e6);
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
  show(1);
  ++done_[taken.sweep].blocks;
}

void Workers::compute_and_save(int threads) {
  stopping_on_fault([&] {
    save_until_done(std::async(std::launch::async, &Workers::compute_all, this, threads));
  });
}

void Workers::save_until_done(const std::future<void>& computing) {
  Stopwatch since_save;
  while (!is_ready_within(computing, 0.1)) {
    // A launcher may follow its signal with a kill, so a stop saves at once.
    if (since_save.seconds() < seconds_between_saves && !stop_.is_requested()) continue;
    since_save = Stopwatch();
    stopping_on_fault([&] {
      save();
      journal_.sync();
    });
  }
  stopping_on_fault([&] { save(); });
}

void Workers::save() {
  const bool has_work =
      std::ranges::any_of(done_, [](const Done& done) { return done.blocks > 0; });
  journal_.save();
  has_saved_ = has_work;
}

}  // namespace parlour
