#include "engine/room.hpp"

#include <fmt/format.h>

#include "core/errors.hpp"
#include "engine/estimate/estimate.hpp"
#include "engine/estimate/footprint.hpp"
#include "journal/shards.hpp"
#include "system/log.hpp"
#include "system/machine.hpp"

namespace parlour {

double require_memory(const Job& job, double memory) {
  double held = 0;  // by the sweeps before, whose totals stay until the end
  for (const PlannedSweep& planned : job.sweeps) {
    const double needed = held + memory_needed(planned);
    if (needed > memory) {
      throw BadInput(fmt::format(
          "{}: sweep.{} needs about {} of memory, and this process may use {}; use smaller "
          "values, store less, or run it where there is more memory",
          planned.sweep.place, planned.sweep.name, rough_bytes(needed), rough_bytes(memory)));
    }
    held += memory_held(planned);
  }
  constexpr double share_to_use = 0.9;
  return share_to_use * memory - held;
}

double blocks_that_fit(const Plan& plan, double bytes) { return bytes / (plan.memory().block + 1); }

int64_t blocks_in_memory(const Plan& plan) {
  return static_cast<int64_t>(blocks_that_fit(plan, usable_memory() - plan.memory().shared));
}

void require_disk(const Job& job, const Destination& destination, const StopCheck& check_stop) {
  const double free = destination.free_bytes();
  const auto shards = static_cast<double>(share_of(job.header).count);
  double most = 0;
  for (const PlannedSweep& planned : job.sweeps) most += raw_bytes(planned) / shards;
  // A disk that is simply full is no fault of the sweep's, and the first write will say so.
  constexpr double nearly_full = 1e6;
  if (2 * most < free || most < nearly_full || destination.has_progress()) return;

  log::debug("sampling blocks, to see whether the file will fit on the disk");
  double needed = 0;
  for (int64_t sweep = 0; sweep < std::ssize(job.sweeps); ++sweep) {
    const PlannedSweep& planned = job.sweeps[sweep];
    needed += estimate(job, sweep, 1, check_stop).file_bytes.low;
    if (needed < free || needed < nearly_full) continue;
    throw BadInput(fmt::format(
        "{}: sweep.{} is too large for the disk: the file would take about {}, and {} is free; "
        "use fewer values, store less (store = []), or choose another disk with -o",
        planned.sweep.place, planned.sweep.name, rough_bytes(needed), rough_bytes(free)));
  }
  if (2 * needed > free) {
    log::warning(fmt::format("this run needs about {} of disk as it ends, and {} is free",
                             rough_bytes(2 * needed), rough_bytes(free)));
  }
}

}  // namespace parlour
