#include "cli/dry_run.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/simd.hpp"
#include "engine/destination.hpp"
#include "engine/estimate.hpp"
#include "engine/room.hpp"
#include "games/catalog.hpp"
#include "journal/shards.hpp"
#include "study/sampling.hpp"
#include "system/machine.hpp"

namespace parlour::cli {

namespace {

std::string time_text(double seconds, bool is_lower_bound) {
  return (is_lower_bound ? "at least " : "") + rough_time(seconds);
}

}  // namespace

void dry_run(const Job& job, const RunOptions& options, const Team& team) {
  const int ranks = team.size;
  const double block_memory = require_memory(job, usable_memory() / team.ranks_on_node);
  const Destination destination(job, all_studies(), options.output, options.overwrite, [] {});
  if (!destination.is_finished()) require_disk(job, destination, [] {});

  const auto shards = static_cast<double>(share_of(job.header).count);
  Table table{{"sweep", "study", "size", "blocks", "longest block", "time", "memory", "disk"}, {}};
  bool is_lower_bound = false;
  double all_seconds = 0;
  double all_cpu_seconds = 0;
  double all_bytes = 0;
  double held_memory = 0;
  double peak_memory = 0;
  for (const PlannedSweep& planned : job.sweeps) {
    const Plan& plan = *planned.plan;
    const Estimate cost = estimate(planned, [] {});
    const double fitting = std::max(1.0, blocks_that_fit(plan, block_memory));
    const auto threads = static_cast<int>(std::min<double>(options.threads, fitting));
    const double workers = shards * ranks * std::min(threads, usable_processors());
    const double in_blocks = cost.cpu_seconds - cost.serial_seconds;
    const double seconds =
        cost.serial_seconds + std::max(in_blocks / workers, cost.longest_block_seconds);
    const double memory = memory_needed(planned, threads);
    table.rows.push_back({planned.sweep.name, planned.sweep.study->name,
                          rough_count(cost.items, planned.sweep.study->item),
                          with_commas(plan.blocks()),
                          time_text(cost.longest_block_seconds, cost.is_lower_bound),
                          time_text(seconds, cost.is_lower_bound), rough_bytes(memory),
                          rough_bytes(cost.file_bytes / shards)});
    is_lower_bound |= cost.is_lower_bound;
    all_seconds += seconds;
    all_cpu_seconds += cost.cpu_seconds / shards;
    all_bytes += cost.file_bytes / shards;
    peak_memory = std::max(peak_memory, held_memory + memory);
    held_memory += memory_held(planned);
  }
  if (job.sweeps.size() > 1) {
    table.rows.push_back({"all", "", "", "", "", time_text(all_seconds, is_lower_bound),
                          rough_bytes(peak_memory), rough_bytes(all_bytes)});
  }

  fmt::print("Estimates for {}{} threads of {} ({}):\n{}",
             shards > 1 ? fmt::format("one shard of {} on ", shards) : "", options.threads * ranks,
             processor_model(), simd_target_in_use(), table.text());
  if (std::ranges::any_of(job.config.sweeps, has_precision))
    fmt::print("The size of a sweep with a precision comes from a short pilot.\n");
  fmt::print(
      "That is {} of processor time. Disk use peaks at twice the file's size.\n"
      "A block cannot be cut, so a time limit must exceed the longest.\n",
      time_text(all_cpu_seconds, is_lower_bound));
  const char* state = destination.has_progress() ? "has saved progress, which is not counted here"
                                                 : "was not written";
  fmt::print("{} {}.\n", options.output.string(),
             destination.is_finished() ? "is finished already" : state);
}

}  // namespace parlour::cli
