#include "engine/estimate/estimate.hpp"

#include "engine/estimate/file_cost.hpp"
#include "engine/estimate/pilot.hpp"
#include "journal/shards.hpp"

namespace parlour {

Estimate estimate(const Job& job, int64_t sweep, int threads, const StopCheck& check_stop) {
  const PlannedSweep& planned = job.sweeps[sweep];
  const int64_t due = blocks_due(job.header, sweep);
  const double share = static_cast<double>(due) / static_cast<double>(planned.plan->blocks());

  Estimate found;
  FileCost summaries;
  if (planned.ladder() != nullptr) {
    found = run_pilot(job, sweep, check_stop);
    summaries = cost_of_summaries(planned, nullptr);
    summaries.bytes = summaries.bytes * share;
  } else if (due > 0) {
    const TriedBlocks tried(job, sweep, threads, check_stop);
    found = {.items = Bounds::about(planned.plan->items() * share),
             .blocks = due,
             .seconds_in_blocks = tried.seconds,
             .longest_block_seconds = tried.longest_seconds,
             .file_bytes = tried.bytes};
    summaries = cost_of_summaries(planned, &tried);
  }

  FileCost rest = cost_of_config(planned.sweep);
  if (job.header.shard) {
    // A part keeps the totals as they are, and the merge writes the file.
    rest.bytes += summaries.bytes;
  } else {
    rest += summaries;
    rest += cost_of_layout(planned);
    found.copying_seconds = seconds_to_copy_chunks(planned, found.file_bytes.figure());
    constexpr double bytes_of_any_file = 5000;
    if (sweep == 0) rest.bytes += Bounds::about(bytes_of_any_file);
  }
  found.serial_seconds = rest.serial_seconds;
  found.shared_seconds = rest.shared_seconds;
  found.file_bytes += rest.bytes;
  return found;
}

}  // namespace parlour
