#include "engine/run.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <utility>

#include "core/errors.hpp"
#include "core/simd.hpp"
#include "engine/destination.hpp"
#include "engine/metadata.hpp"
#include "engine/progress_meter.hpp"
#include "engine/publish.hpp"
#include "engine/room.hpp"
#include "engine/workers.hpp"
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

// The lead rank holds the lease, reads what is saved, deals the blocks and publishes. Every rank
// saves what it computes in its own files, so no result ever crosses the network.
class Run {
 public:
  Run(const Job& job, const Studies& studies, const RunOptions& options, Team& team, Stop& stop)
      : job_(job), studies_(studies), options_(options), team_(team), stop_(stop) {}

  void carry_out() {
    team_.together([&] { check_rank(); });
    try {
      std::string saved;
      team_.on_lead([&] { saved = claim_and_recover(); });
      saved = team_.broadcast(saved, 0);
      if (saved.empty()) return;
      learn_what_is_saved(saved);
      compute();
      team_.on_lead([&] { publish(); });
    } catch (const Stopped&) {
      explain_stop();
      throw;
    }
  }

 private:
  void check_rank() {
    const std::string work = fmt::format("{} {}", job_.header.identity(), options_.output.string());
    if (team_.broadcast(work, 0) != work) {
      throw BadInput(
          "it was given another config, output or --reuse than rank 0; ranks with the same shard, "
          "or none, share one run, so give --no-mpi to those that have a run of their own");
    }
    block_memory_ = require_memory(job_, usable_memory(team_.ranks_on_node));
  }

  // What is saved, for all ranks to read; empty if the file is finished already.
  std::string claim_and_recover() {
    const StopCheck check_stop = [&] { stop_.poll(); };
    Destination& destination =
        destination_.emplace(job_, studies_, options_.output, options_.overwrite, check_stop);
    if (!destination.is_finished()) require_disk(job_, destination, check_stop);
    destination.claim();
    if (destination.is_finished()) {
      log::info(options_.output.string() + " is finished already; delete it to compute it again");
      if (job_.config.has_metadata_table && !has_metadata(options_.output, job_.config.metadata)) {
        log::warning(fmt::format(
            "{0} has other [metadata] than the config, and is left alone; {1} writes the new",
            options_.output.string(),
            job_.header.shard ? "deleting it" : "--reuse " + options_.output.string()));
      }
      return "";
    }

    Recovered found = recover(destination.folder(), job_.header, check_stop);
    if (found.damaged_bytes > 0) {
      log::warning(fmt::format("{} of {} were cut short or damaged; that work will be done again",
                               rough_bytes(static_cast<double>(found.damaged_bytes)),
                               destination.folder().string()));
    }
    ByteWriter writer;
    for (size_t sweep = 0; sweep < job_.sweeps.size(); ++sweep) {
      found.progress.sweeps[sweep].blocks.write(writer);
      found.lacking_chunks[sweep].write(writer);
    }
    journal_.emplace(destination.folder(), job_.header, std::move(found.progress));
    make_reuse_links(destination.folder(), job_.reused_files);
    writer.text(destination.folder().string());
    return writer.bytes;
  }

  void learn_what_is_saved(std::string_view bytes) {
    ByteReader reader(bytes);
    for (const JournalHeader::SweepPlan& sweep : job_.header.sweeps) {
      saved_.push_back(
          {IndexSet::read(reader, sweep.blocks), IndexSet::read(reader, sweep.blocks)});
      blocks_before_ += saved_.back().whole_blocks();
    }
    blocks_computed_.resize(saved_.size());
    team_.together([&] {
      if (!team_.leads()) journal_.emplace(reader.text(), job_.header);
    });
  }

  void compute() {
    std::string crew =
        fmt::format("{} thread{}", options_.threads, options_.threads > 1 ? "s" : "");
    if (team_.size > 1) crew = fmt::format("{} ranks of {}", team_.size, crew);
    const std::string machine =
        fmt::format("{}, {}, {}", processor_model(), simd_target_in_use(), crew);
    log::info(fmt::format("{} {} on {}", blocks_before_ > 0 ? "resuming" : "computing",
                          options_.output.string(), machine));
    Schedule& schedule = schedule_.emplace(job_, saved_);
    if (blocks_before_ > 0) log::info(saved_so_far());
    for (const PlannedSweep& planned : job_.sweeps) {
      log::debug(fmt::format("{}: {} {} in {} blocks", planned.sweep.name,
                             rough_count(planned.plan->items()), planned.sweep.study->item,
                             with_commas(planned.plan->blocks())));
    }

    ProgressMeter meter(job_, saved_, schedule);
    for (std::vector<Stage> batch = schedule.next_batch(); !batch.empty();
         batch = schedule.next_batch()) {
      BlockQueue queue(job_, saved_, std::move(batch), options_.threads, block_memory_);
      const Workers workers(job_, saved_, queue, *journal_, stop_, options_.threads, machine);
      const bool is_stopping = watch(workers, queue, meter);
      team_.together([&] { check_faults(workers); });
      if (is_stopping) break;
      blocks_now_ += schedule.judge(*journal_, team_);
    }

    const bool is_unfinished = blocks_before_ + blocks_now_ < blocks_due(job_.header);
    team_.together([&] {
      // The lead reads other ranks' files next; its own go straight into the result.
      if (is_unfinished || !team_.leads()) journal_->sync();
      own_progress_ = journal_->close();
    });
    team_.together([&] {
      if (is_unfinished) throw Stopped();
    });
  }

  // In each round the ranks add up their progress, pass on any one's stop to all, and take more
  // work. Gives whether there was a stop.
  bool watch(const Workers& workers, BlockQueue& queue, ProgressMeter& meter) {
    std::optional<Watchdog> watchdog;
    if (team_.size > 1) watchdog.emplace(seconds_until_a_rank_is_lost, leave_lost_ranks);
    while (true) {
      if (queue.expects_more()) queue.wait_while_busy(seconds_a_round);
      double busy_ranks = workers.wait_for(queue.expects_more() ? 0 : seconds_a_round) ? 0 : 1;
      if (team_.leads() && destination_->has_lost_claim()) stop_.request();
      double stopping_ranks = stop_.is_requested() ? 1 : 0;
      double saving_ranks = workers.has_saved() ? 1 : 0;
      std::vector<double> blocks;
      std::vector<double> weights;
      for (const Workers::Done& done : workers.done()) {
        blocks.push_back(static_cast<double>(done.blocks));
        weights.push_back(done.weight);
      }
      team_.add_up({{&busy_ranks, 1}, {&stopping_ranks, 1}, {&saving_ranks, 1}, blocks, weights});
      if (watchdog) watchdog->feed();
      if (team_.leads() && saving_ranks > 0 && !std::exchange(has_saved_, true))
        options_.on_first_save();

      if (stopping_ranks > 0) {
        stop_.request();
        queue.close();
      }
      if (queue.expects_more()) queue.deal(team_);
      if (team_.leads()) meter.show(weights, busy_ranks == 0);
      if (busy_ranks > 0) continue;
      for (size_t sweep = 0; sweep < blocks.size(); ++sweep) {
        blocks_computed_[sweep] += static_cast<int64_t>(blocks[sweep]);
        blocks_now_ += static_cast<int64_t>(blocks[sweep]);
      }
      return stopping_ranks > 0;
    }
  }

  void check_faults(const Workers& workers) const {
    try {
      workers.rethrow();
    } catch (const BadInput& refusal) {
      throw BadInput(fmt::format("{}. The work so far is saved: {}", refusal.what(),
                                 how_to_keep_progress(partial_folder(options_.output))));
    }
    if (team_.leads()) destination_->check_claim();
  }

  void publish() {
    const Stopwatch publishing;
    const StopCheck check_stop = [&] {
      // A file that is nearly written is worth the wait.
      if (publishing.seconds() > 2) stop_.poll();
    };
    const Journal journal{destination_->folder(), job_.header.shard};
    const Progress progress = team_.size == 1
                                  ? std::move(*own_progress_)
                                  : recover(journal.path, job_.header, check_stop).progress;
    try {
      destination_->publish([&](const Path& draft) {
        if (job_.header.shard)
          return write_part(draft, job_, progress, journal.path, options_, check_stop);
        write_result(draft, job_, progress, {journal}, options_, check_stop);
      });
    } catch (const Stopped&) {
      sync_journal(journal.path);
      throw;
    }
    log::debug(fmt::format("publishing took {}", rough_time(publishing.seconds())));
  }

  // Under a precision most blocks are never needed, so their number says nothing of the work.
  std::string saved_so_far() const {
    int64_t blocks = 0;
    int64_t blocks_in_all = 0;
    Schedule::Settled settled;
    for (int64_t sweep = 0; sweep < std::ssize(saved_); ++sweep) {
      if (const std::optional<Schedule::Settled> of_sweep = schedule_->settled(sweep)) {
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

  void explain_stop() {
    const bool is_out_of_time = team_.sum({stop_.is_out_of_time() ? 1.0 : 0.0})[0] > 0;
    if (is_out_of_time && blocks_now_ == 0 && blocks_before_ == blocks_due(job_.header)) {
      throw Failure("every block is saved, but writing " + options_.output.string() +
                    " takes longer than the time limit; raise --time-limit");
    }
    if (is_out_of_time && blocks_now_ == 0) {
      throw Failure(
          "the time limit came before anything new was saved, so running again would get no "
          "further; raise --time-limit (--dry-run shows the longest block)");
    }
    log::info(fmt::format("stopped{}; the same command carries on",
                          schedule_ ? ": " + saved_so_far() : ""));
  }

  const Job& job_;
  const Studies& studies_;
  const RunOptions& options_;
  Team& team_;
  Stop& stop_;

  double block_memory_ = 0;
  std::optional<Destination> destination_;  // the lead's
  std::optional<JournalWriter> journal_;
  std::optional<Progress> own_progress_;
  std::vector<SavedBlocks> saved_;
  std::optional<Schedule> schedule_;
  int64_t blocks_before_ = 0;
  int64_t blocks_now_ = 0;  // of all ranks, with those that settled points did not need
  std::vector<int64_t> blocks_computed_;  // by sweep, in this run
  bool has_saved_ = false;                // on any rank, as the lead knows
};

}  // namespace

void run(const Job& job, const Studies& studies, const RunOptions& options, Team& team,
         Stop& stop) {
  Run(job, studies, options, team, stop).carry_out();
}

}  // namespace parlour
