#include "cli/dry_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/simd.hpp"
#include "engine/destination.hpp"
#include "engine/estimate/estimate.hpp"
#include "engine/estimate/footprint.hpp"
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
  Bounds items;
  int64_t blocks = 0;
  Bounds seconds;       // with a processor for each thread
  Bounds seconds_here;  // on those that this process has
  Bounds processor_seconds;
  Bounds longest_block_seconds;
  Bounds memory_bytes;
  Bounds disk_bytes;
};

Bounds time_on(const Estimate& found, int ranks, int processors, double threads_at_work) {
  const Bounds shared_out =
      found.seconds_in_blocks * (1.0 / ranks / std::min<double>(processors, threads_at_work));
  const Bounds computing = greater_of(shared_out, found.longest_block_seconds);
  const Bounds copying = Bounds::about(found.copying_seconds);
  // A process on its own copies chunks into the file while it computes.
  const Bounds both = ranks > 1 ? computing + copying
                                : greater_of(computing + copying * (1.0 / processors), copying);
  return both + Bounds::about(found.serial_seconds + found.shared_seconds / processors);
}

Cost cost_of(const Job& job, int64_t sweep, int ranks, int threads_wanted, double block_memory) {
  const PlannedSweep& planned = job.sweeps[sweep];
  const Estimate found = estimate(job, sweep, threads_wanted, [] {});
  const double fitting = std::max(1.0, blocks_that_fit(*planned.plan, block_memory));
  const auto threads = static_cast<int>(std::min<double>(threads_wanted, fitting));
  const double at_work = threads * planned.plan->most_gain(planned.plan->blocks() - 1);
  const double outside_blocks = found.serial_seconds + found.shared_seconds + found.copying_seconds;
  return {
      .items = found.items,
      .blocks = found.blocks,
      .seconds = time_on(found, ranks, threads_wanted, at_work),
      .seconds_here = time_on(found, ranks, std::min(threads_wanted, usable_processors()), at_work),
      .processor_seconds = Bounds::about(outside_blocks) + found.seconds_in_blocks,
      .longest_block_seconds = found.longest_block_seconds,
      .memory_bytes = peak_memory(planned, std::min<int64_t>(threads, found.blocks)),
      .disk_bytes = found.file_bytes};
}

Cost cost_of_all(const Job& job, const std::vector<Cost>& costs) {
  Cost all;
  Bounds held_memory;
  for (size_t sweep = 0; sweep < costs.size(); ++sweep) {
    const Cost& cost = costs[sweep];
    all.blocks += cost.blocks;
    all.seconds += cost.seconds;
    all.seconds_here += cost.seconds_here;
    all.processor_seconds += cost.processor_seconds;
    all.longest_block_seconds = greater_of(all.longest_block_seconds, cost.longest_block_seconds);
    all.memory_bytes = greater_of(all.memory_bytes, held_memory + cost.memory_bytes);
    all.disk_bytes += cost.disk_bytes;
    held_memory += Bounds::about(memory_held(job.sweeps[sweep]));
  }
  return all;
}

Json cost_as_json(const Cost& cost) {
  Json upper_bounds = Json::array();
  const auto figure = [&](const char* key, Bounds bounds) {
    if (bounds.is_upper_bound()) upper_bounds.push_back(key);
    return bounds.figure();
  };
  Json json{{"blocks", cost.blocks}};
  for (const auto& [key, time] : {std::pair{"seconds", cost.seconds},
                                  {"seconds_here", cost.seconds_here},
                                  {"processor_seconds", cost.processor_seconds},
                                  {"longest_block_seconds", cost.longest_block_seconds}}) {
    json[key] = figure(key, time);
  }
  for (const auto& [key, bytes] :
       {std::pair{"memory_bytes", cost.memory_bytes}, {"disk_bytes", cost.disk_bytes}}) {
    json[key] = std::llround(figure(key, bytes));
  }
  json["lower_bound"] = cost.processor_seconds.is_lower_bound();
  json["upper_bounds"] = upper_bounds;
  return json;
}

std::string qualifier(Bounds bounds) {
  if (bounds.is_lower_bound()) return "at least ";
  return bounds.is_upper_bound() ? "at most " : "";
}
std::string time_text(Bounds time) { return qualifier(time) + rough_time(time.figure()); }
std::string bytes_text(Bounds bytes) { return qualifier(bytes) + rough_bytes(bytes.figure()); }

// One shard's figures then say little of the others'.
void print_idle_shards(const Job& job) {
  const int64_t shards = share_of(job.header).count;
  for (const PlannedSweep& planned : job.sweeps) {
    const int64_t parts = planned.plan->blocks() / planned.blocks_together();
    if (parts >= shards) continue;
    fmt::print("sweep.{} has work for only {} of the {} shards.\n", planned.sweep.name, parts,
               shards);
  }
}

void print_costs(const Job& job, const std::vector<Cost>& costs, int threads, int ranks) {
  Table table{{"sweep", "study", "size", "blocks", "longest block", "time", "memory", "disk"}, {}};
  for (size_t i = 0; i < costs.size(); ++i) {
    const Sweep& sweep = job.sweeps[i].sweep;
    const Cost& cost = costs[i];
    table.rows.push_back(
        {sweep.name, sweep.study->name,
         qualifier(cost.items) + rough_count(cost.items.figure(), sweep.study->item),
         with_commas(cost.blocks), time_text(cost.longest_block_seconds), time_text(cost.seconds),
         bytes_text(cost.memory_bytes), bytes_text(cost.disk_bytes)});
  }
  const Cost all = cost_of_all(job, costs);
  if (costs.size() > 1) {
    table.rows.push_back({"all", "", "", "", "", time_text(all.seconds),
                          bytes_text(all.memory_bytes), bytes_text(all.disk_bytes)});
  }

  const Shard shard = share_of(job.header);
  fmt::print("Estimates for {}{} of {} ({}):\n{}",
             shard.count > 1 ? fmt::format("shard {}/{} on ", shard.index, shard.count) : "",
             rough_count(threads * ranks, "threads"), processor_model(), simd_target_in_use(),
             table.text());
  if (const int here = usable_processors(); threads > here) {
    fmt::print("That is with a processor for each thread. On the {} here, it would take {}.\n",
               here, time_text(all.seconds_here));
  }
  print_idle_shards(job);
  if (std::ranges::any_of(job.config.sweeps, has_precision))
    fmt::print("The size of a sweep with a precision comes from a short pilot.\n");
  fmt::print("That is {} of processor time. Disk use peaks at twice the file's size.\n",
             time_text(all.processor_seconds));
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

void dry_run(const Job& job, const RunOptions& options, int threads, const Communicator& ranks,
             bool as_json) {
  const double block_memory = require_memory(job, usable_memory(ranks.ranks_on_node));
  const Destination destination(job, all_studies(), options.output, options.overwrite, [] {});
  if (!destination.is_finished()) require_disk(job, destination, [] {});

  std::vector<Cost> costs;
  for (int64_t sweep = 0; sweep < std::ssize(job.sweeps); ++sweep)
    costs.push_back(cost_of(job, sweep, ranks.size, threads, block_memory));

  if (!as_json) {
    print_costs(job, costs, threads, ranks.size);
    return print_state(options.output, destination,
                       "has saved progress, which is not counted here");
  }
  Json report = state_as_json(options.output, destination);
  for (size_t i = 0; i < costs.size(); ++i)
    report["sweeps"][job.sweeps[i].sweep.name] = cost_as_json(costs[i]);
  report["all"] = cost_as_json(cost_of_all(job, costs));
  print_json(report, 2);
}

}  // namespace parlour::cli
