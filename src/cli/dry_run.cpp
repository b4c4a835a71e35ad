#include "cli/dry_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/simd.hpp"
#include "engine/destination.hpp"
#include "engine/estimate.hpp"
#include "engine/room.hpp"
#include "games/catalog.hpp"
#include "journal/shards.hpp"
#include "study/json.hpp"
#include "study/sampling.hpp"
#include "system/machine.hpp"

namespace parlour::cli {

namespace {

// Of one shard, if there are shards.
struct Cost {
  double items = 0;
  int64_t blocks = 0;
  double seconds = 0;
  double processor_seconds = 0;
  double longest_block_seconds = 0;
  double memory_bytes = 0;
  double disk_bytes = 0;
  bool is_lower_bound = false;

  std::string time_text(double time) const {
    return (is_lower_bound ? "at least " : "") + rough_time(time);
  }
  Json as_json() const {
    return {{"blocks", blocks},
            {"seconds", seconds},
            {"processor_seconds", processor_seconds},
            {"longest_block_seconds", longest_block_seconds},
            {"memory_bytes", std::llround(memory_bytes)},
            {"disk_bytes", std::llround(disk_bytes)},
            {"lower_bound", is_lower_bound}};
  }
};

Cost cost_of(const Job& job, int64_t sweep, int ranks, int threads_wanted, double block_memory) {
  const PlannedSweep& planned = job.sweeps[sweep];
  const Estimate whole = estimate(planned, [] {});
  const auto shards = static_cast<double>(share_of(job.header).count);
  const double fitting = std::max(1.0, blocks_that_fit(*planned.plan, block_memory));
  const auto threads = static_cast<int>(std::min<double>(threads_wanted, fitting));
  const double workers = shards * ranks * std::min(threads, usable_processors());
  const double in_blocks = whole.cpu_seconds - whole.serial_seconds;
  return {
      .items = whole.items / shards,
      .blocks = blocks_due(job.header, sweep),
      .seconds = whole.serial_seconds + std::max(in_blocks / workers, whole.longest_block_seconds),
      .processor_seconds = whole.cpu_seconds / shards,
      .longest_block_seconds = whole.longest_block_seconds,
      .memory_bytes = memory_needed(planned, threads),
      .disk_bytes = whole.file_bytes / shards,
      .is_lower_bound = whole.is_lower_bound};
}

Cost cost_of_all(const Job& job, const std::vector<Cost>& costs) {
  Cost all;
  double held_memory = 0;
  for (size_t sweep = 0; sweep < costs.size(); ++sweep) {
    const Cost& cost = costs[sweep];
    all.blocks += cost.blocks;
    all.seconds += cost.seconds;
    all.processor_seconds += cost.processor_seconds;
    all.longest_block_seconds = std::max(all.longest_block_seconds, cost.longest_block_seconds);
    all.memory_bytes = std::max(all.memory_bytes, held_memory + cost.memory_bytes);
    all.disk_bytes += cost.disk_bytes;
    all.is_lower_bound |= cost.is_lower_bound;
    held_memory += memory_held(job.sweeps[sweep]);
  }
  return all;
}

void print_costs(const Job& job, const std::vector<Cost>& costs, int threads) {
  Table table{{"sweep", "study", "size", "blocks", "longest block", "time", "memory", "disk"}, {}};
  for (size_t i = 0; i < costs.size(); ++i) {
    const Sweep& sweep = job.sweeps[i].sweep;
    const Cost& cost = costs[i];
    table.rows.push_back({sweep.name, sweep.study->name, rough_count(cost.items, sweep.study->item),
                          with_commas(cost.blocks), cost.time_text(cost.longest_block_seconds),
                          cost.time_text(cost.seconds), rough_bytes(cost.memory_bytes),
                          rough_bytes(cost.disk_bytes)});
  }
  const Cost all = cost_of_all(job, costs);
  if (costs.size() > 1) {
    table.rows.push_back({"all", "", "", "", "", all.time_text(all.seconds),
                          rough_bytes(all.memory_bytes), rough_bytes(all.disk_bytes)});
  }

  const int64_t shards = share_of(job.header).count;
  fmt::print("Estimates for {}{} of {} ({}):\n{}",
             shards > 1 ? fmt::format("one shard of {} on ", shards) : "",
             rough_count(threads, "threads"), processor_model(), simd_target_in_use(),
             table.text());
  if (std::ranges::any_of(job.config.sweeps, has_precision))
    fmt::print("The size of a sweep with a precision comes from a short pilot.\n");
  fmt::print(
      "That is {} of processor time. Disk use peaks at twice the file's size.\n"
      "A block cannot be cut, so a time limit must exceed the longest.\n",
      all.time_text(all.processor_seconds));
}

Json state_as_json(const Path& output, const Destination& destination) {
  const char* unfinished = destination.has_progress() ? "started" : "new";
  return {{"output", output.string()},
          {"state", destination.is_finished() ? "finished" : unfinished}};
}

void print_state(const Path& output, const Destination& destination, const char* with_progress) {
  const char* unfinished = destination.has_progress() ? with_progress : "was not written";
  fmt::print("{} {}.\n", output.string(),
             destination.is_finished() ? "is finished already" : unfinished);
}

}  // namespace

void check_only(const Job& job, const RunOptions& options, bool as_json) {
  const Destination destination(job, all_studies(), options.output, options.overwrite, [] {});
  if (as_json) return print_json(state_as_json(options.output, destination), 2);
  fmt::print("The config is sound: {} in {}.\n",
             rough_count(static_cast<double>(job.sweeps.size()), "sweeps"),
             rough_count(static_cast<double>(blocks_due(job.header)), "blocks"));
  print_state(options.output, destination, "has saved progress");
}

void dry_run(const Job& job, const RunOptions& options, const Team& team, bool as_json) {
  const double block_memory = require_memory(job, usable_memory(team.ranks_on_node));
  const Destination destination(job, all_studies(), options.output, options.overwrite, [] {});
  if (!destination.is_finished()) require_disk(job, destination, [] {});

  std::vector<Cost> costs;
  for (int64_t sweep = 0; sweep < std::ssize(job.sweeps); ++sweep)
    costs.push_back(cost_of(job, sweep, team.size, options.threads, block_memory));

  if (!as_json) {
    print_costs(job, costs, options.threads * team.size);
    return print_state(options.output, destination,
                       "has saved progress, which is not counted here");
  }
  Json report = state_as_json(options.output, destination);
  for (size_t i = 0; i < costs.size(); ++i)
    report["sweeps"][job.sweeps[i].sweep.name] = costs[i].as_json();
  report["all"] = cost_of_all(job, costs).as_json();
  print_json(report, 2);
}

}  // namespace parlour::cli
