#include "engine/run.hpp"

#include <fmt/format.h>

#include <utility>

#include "core/errors.hpp"
#include "core/parallel.hpp"
#include "core/stopwatch.hpp"
#include "engine/compute/computation.hpp"
#include "engine/destination.hpp"
#include "engine/early_draft.hpp"
#include "engine/metadata.hpp"
#include "engine/publish.hpp"
#include "engine/room.hpp"
#include "journal/checkpoint.hpp"
#include "journal/index.hpp"
#include "system/log.hpp"
#include "system/machine.hpp"

namespace parlour {
namespace {

// The lead rank holds the lease, reads what is saved, deals the blocks and publishes. Every rank
// saves what it computes in its own files, so no result ever crosses the network.
class Run {
 public:
  Run(const Job& job, const Studies& studies, const RunOptions& options, Communicator& ranks,
      Stop& stop)
      : job_(job), studies_(studies), options_(options), ranks_(ranks), stop_(stop) {}

  void carry_out() {
    ranks_.together([&] { check_rank(); });
    try {
      std::string saved;
      ranks_.on_lead([&] { saved = claim_and_recover(); });
      saved = ranks_.broadcast(saved, 0);
      if (saved.empty()) return;
      learn_what_is_saved(saved);
      compute();
      ranks_.on_lead([&] { publish(); });
    } catch (const Stopped&) {
      explain_stop();
      throw;
    }
  }

 private:
  void check_rank() {
    const std::string work = fmt::format("{} {}", job_.header.identity(), options_.output.string());
    if (ranks_.broadcast(work, 0) != work) {
      throw BadInput(
          "it was given another config, output or --reuse than rank 0; ranks with the same shard, "
          "or none, share one run, so give --no-mpi to those that have a run of their own");
    }
    block_memory_ = require_memory(job_, usable_memory(ranks_.ranks_on_node));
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
    std::vector<SavedBlocks> saved;
    for (const JournalHeader::SweepPlan& sweep : job_.header.sweeps)
      saved.push_back({IndexSet::read(reader, sweep.blocks), IndexSet::read(reader, sweep.blocks)});
    computation_.emplace(job_, options_, ranks_, stop_, std::move(saved));
    ranks_.together([&] {
      if (!ranks_.is_lead()) journal_.emplace(reader.text(), job_.header);
    });
  }

  void compute() {
    // A run that was stopped may be stopped again, and would copy all its earlier work in vain.
    if (ranks_.size == 1 && !job_.header.shard && team_size() > 1 && !destination_->has_progress())
      early_draft_.emplace(job_, *destination_, [this] { check_stop_in_publishing(); });
    computation_->run(*journal_, block_memory_, destination_ ? &*destination_ : nullptr);
    const bool is_unfinished = !computation_->is_finished();
    ranks_.together([&] {
      // The lead reads other ranks' files next; its own go straight into the result.
      if (is_unfinished || !ranks_.is_lead()) journal_->sync();
      own_progress_ = journal_->close();
    });
    ranks_.together([&] {
      if (is_unfinished) throw Stopped();
    });
  }

  // A file that is nearly written is worth the wait.
  void check_stop_in_publishing() const {
    if (publishing_ && publishing_->seconds() > 2) stop_.poll();
  }

  void publish() {
    Publishing begun = early_draft_ ? early_draft_->take() : Publishing();
    publishing_.emplace();
    try {
      destination_->publish([&] { write_draft(std::move(begun)); });
    } catch (const Stopped&) {
      sync_journal(destination_->folder());
      throw;
    }
    log::debug(fmt::format("publishing took {}", rough_time(publishing_->seconds())));
  }

  void write_draft(Publishing begun) {
    const StopCheck check_stop = [this] { check_stop_in_publishing(); };
    if (begun.journals) {
      begun.journals->find_new_chunks();
    } else {
      const std::array journal{Journal{destination_->folder(), job_.header.shard}};
      begun.journals = std::make_unique<JournalIndex>(job_.header, journal, check_stop);
    }
    const Progress progress =
        ranks_.size == 1 ? std::move(*own_progress_) : begun.journals->progress_of(0);
    const Path& draft = destination_->draft();
    if (job_.header.shard) return write_part(draft, job_, progress, *begun.journals, options_);
    write_result(draft, job_, progress, std::move(begun), options_, check_stop);
  }

  void explain_stop() {
    const bool is_out_of_time = ranks_.sum({stop_.is_out_of_time() ? 1.0 : 0.0})[0] > 0;
    const bool is_stuck = is_out_of_time && !(computation_ && computation_->has_advanced());
    if (is_stuck && computation_ && computation_->is_finished()) {
      throw Failure("every block is saved, but writing " + options_.output.string() +
                    " takes longer than the time limit; raise --time-limit");
    }
    if (is_stuck) {
      throw Failure(
          "the time limit came before anything new was saved, so running again would get no "
          "further; raise --time-limit (--dry-run shows the longest block)");
    }
    const size_t part_way =
        destination_ && computation_ ? checkpoints_in(destination_->folder()).size() : 0;
    const std::string saved = computation_ ? ": " + computation_->saved_so_far(part_way) : "";
    log::info(fmt::format("stopped{}; the same command carries on", saved));
  }

  const Job& job_;
  const Studies& studies_;
  const RunOptions& options_;
  Communicator& ranks_;
  Stop& stop_;

  double block_memory_ = 0;
  std::optional<Destination> destination_;  // the lead's
  std::optional<JournalWriter> journal_;
  std::optional<Progress> own_progress_;
  std::optional<Computation> computation_;
  std::optional<Stopwatch> publishing_;
  std::optional<EarlyDraft> early_draft_;
};

}  // namespace

void run(const Job& job, const Studies& studies, const RunOptions& options, Communicator& ranks,
         Stop& stop) {
  Run(job, studies, options, ranks, stop).carry_out();
}

}  // namespace parlour
