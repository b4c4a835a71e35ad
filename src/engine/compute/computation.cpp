#include "engine/compute/computation.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <future>
#include <utility>

#include "core/errors.hpp"
#include "core/parallel.hpp"
#include "core/simd.hpp"
#include "journal/shards.hpp"
#include "study/command.hpp"
#include "system/log.hpp"
#include "system/machine.hpp"
#include "system/watchdog.hpp"

namespace parlour {
namespace {

constexpr double seconds_a_round = 0.1;
constexpr int seconds_until_a_rank_is_lost = 120;

// MPI would wait for ever for a node that is cut off, and a lead that waits keeps its lease.
void leave_lost_ranks() {
  log::show_from(log::Level::error);
  log::error(
      fmt::format("some rank has not answered for {} s; progress is saved, and the same "
                  "command carries on",
                  seconds_until_a_rank_is_lost));
  std::_Exit(stopped_early);
}

}  // namespace

Computation::Computation(const Job& job, const RunOptions& options, Communicator& ranks, Stop& stop,
                         std::vector<SavedBlocks> saved)
    : job_(job),
      options_(options),
      ranks_(ranks),
      stop_(stop),
      saved_(std::move(saved)),
      schedule_(job, saved_),
      blocks_computed_(saved_.size()) {
  for (const SavedBlocks& sweep : saved_) blocks_before_ += sweep.whole_blocks();
}

void Computation::run(JournalWriter& journal, double block_memory, const Destination* claimed) {
  const std::string machine = describe_machine();
  std::set<CheckpointName> checkpoints;
  ranks_.together([&] { checkpoints = checkpoints_in(journal.folder()); });
  announce(machine, checkpoints.size());
  ProgressMeter meter(job_, saved_, schedule_);
  for (std::vector<Stage> batch = schedule_.next_batch(); !batch.empty();
       batch = schedule_.next_batch()) {
    BlockQueue queue(job_, saved_, std::move(batch), team_size(), block_memory);
    Workers workers(job_, saved_, queue, journal, stop_, machine, checkpoints);
    // The whole team computes, so another thread talks to the user and to the other ranks.
    std::future<bool> watching = std::async(std::launch::async, [&] {
      try {
        return watch(workers, queue, meter, claimed);
      } catch (...) {
        stop_.request();
        queue.close();
        throw;
      }
    });
    workers.run();
    const bool is_stopping = watching.get();
    ranks_.together([&] { check_faults(workers, claimed); });
    if (is_stopping) break;
    blocks_now_ += schedule_.judge(journal, ranks_);
  }
}

bool Computation::is_finished() const {
  return blocks_before_ + blocks_now_ >= blocks_due(job_.header);
}

std::string Computation::describe_machine() const {
  std::string threads = fmt::format("{} thread{}", team_size(), team_size() > 1 ? "s" : "");
  if (ranks_.size > 1) threads = fmt::format("{} ranks of {}", ranks_.size, threads);
  return fmt::format("{}, {}, {}", processor_model(), simd_target_in_use(), threads);
}

void Computation::announce(const std::string& machine, size_t blocks_part_way) const {
  const bool is_resuming = blocks_before_ > 0 || blocks_part_way > 0;
  log::info(fmt::format("{} {} on {}", is_resuming ? "resuming" : "computing",
                        options_.output.string(), machine));
  if (is_resuming) log::info(saved_so_far(blocks_part_way));
  for (const PlannedSweep& planned : job_.sweeps) {
    log::debug(fmt::format("{}: {} {} in {} blocks", planned.sweep.name,
                           rough_count(planned.plan->items()), planned.sweep.study->item,
                           with_commas(planned.plan->blocks())));
  }
}

// In each round the ranks add up their progress, pass on any one's stop to all, and take more
// work. Gives whether there was a stop.
bool Computation::watch(const Workers& workers, BlockQueue& queue, ProgressMeter& meter,
                        const Destination* claimed) {
  std::optional<Watchdog> watchdog;
  if (ranks_.size > 1) watchdog.emplace(seconds_until_a_rank_is_lost, leave_lost_ranks);
  while (true) {
    if (queue.expects_more()) queue.wait_while_busy(seconds_a_round);
    double busy_ranks = workers.wait_for(queue.expects_more() ? 0 : seconds_a_round) ? 0 : 1;
    if (claimed != nullptr && claimed->has_lost_claim()) stop_.request();
    double stopping_ranks = stop_.is_requested() ? 1 : 0;
    double saving_ranks = workers.has_saved() ? 1 : 0;
    std::vector<double> blocks;
    std::vector<double> weights;
    for (const Workers::Done& done : workers.done()) {
      blocks.push_back(static_cast<double>(done.blocks));
      weights.push_back(done.weight);
    }
    ranks_.add_up({{&busy_ranks, 1}, {&stopping_ranks, 1}, {&saving_ranks, 1}, blocks, weights});
    if (watchdog) watchdog->feed();
    if (saving_ranks > 0 && !std::exchange(has_saved_, true) && ranks_.is_lead())
      options_.on_first_save();

    if (stopping_ranks > 0) {
      stop_.request();
      queue.close();
    }
    if (queue.expects_more()) queue.deal(ranks_);
    if (ranks_.is_lead()) meter.show(weights, busy_ranks == 0);
    if (busy_ranks > 0) continue;
    for (size_t sweep = 0; sweep < blocks.size(); ++sweep) {
      blocks_computed_[sweep] += static_cast<int64_t>(blocks[sweep]);
      blocks_now_ += static_cast<int64_t>(blocks[sweep]);
    }
    return stopping_ranks > 0;
  }
}

void Computation::check_faults(const Workers& workers, const Destination* claimed) const {
  try {
    workers.rethrow();
  } catch (const BadInput& refusal) {
    throw BadInput(fmt::format("{}. The work so far is saved: {}", refusal.what(),
                               how_to_keep_progress(partial_folder(options_.output))));
  }
  if (claimed != nullptr) claimed->check_claim();
}

std::string Computation::saved_so_far(size_t blocks_part_way) const {
  if (blocks_part_way == 0) return whole_blocks_saved();
  return fmt::format("{}, and {} part way", whole_blocks_saved(), blocks_part_way);
}

// Under a precision most blocks are never needed, so their number says nothing of the work.
std::string Computation::whole_blocks_saved() const {
  int64_t blocks = 0;
  int64_t blocks_in_all = 0;
  Schedule::Settled settled;
  for (int64_t sweep = 0; sweep < std::ssize(saved_); ++sweep) {
    if (const std::optional<Schedule::Settled> of_sweep = schedule_.settled(sweep)) {
      settled = {settled.points + of_sweep->points, settled.of + of_sweep->of};
    } else {
      blocks += saved_[sweep].whole_blocks() + blocks_computed_[sweep];
      blocks_in_all += blocks_due(job_.header, sweep);
    }
  }
  std::string of_blocks =
      fmt::format("{} of {} blocks are saved", with_commas(blocks), with_commas(blocks_in_all));
  if (settled.of == 0) return of_blocks;
  const std::string of_points =
      fmt::format("{} of {} points are settled, and the samples of the others are saved",
                  with_commas(settled.points), with_commas(settled.of));
  return blocks_in_all == 0 ? of_points : of_blocks + "; under a precision, " + of_points;
}

}  // namespace parlour
