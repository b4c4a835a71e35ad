#include "cluster/launch.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "cluster/mpi_communicator.hpp"
#include "cluster/trial.hpp"
#include "core/errors.hpp"
#include "system/log.hpp"
#include "system/machine.hpp"
#include "system/places.hpp"

namespace parlour {
namespace {

// Null if MPI cannot start.
std::unique_ptr<Communicator> start_mpi([[maybe_unused]] const Launcher& launcher) {
#if PARLOUR_HAS_MPI
  if (!launcher.is_srun) return join_mpi_ranks();
  std::unique_ptr<Communicator> ranks;
  if (const auto complaint = try_in_child([&] { ranks = join_mpi_ranks(); }))
    log::debug("MPI says:\n" + *complaint);
  return ranks;
#else
  return nullptr;
#endif
}

[[noreturn]] void refuse_strangers(long ranks) {
  const char* cause =
      is_built_with_mpi()
          ? "they cannot reach each other through MPI (-v shows what it says). To share the run, "
            "use srun --mpi=pmix, or the mpirun of the MPI that this parlour was built with"
          : "this parlour was built without MPI. To share the run, build it again where MPI is "
            "installed";
  throw BadInput(fmt::format(
      "started as {0} ranks, but {1}. Or give each task a shard, as in --shard $SLURM_PROCID/{0}, "
      "or give --no-mpi to a task that has a run of its own",
      ranks, cause));
}

std::unique_ptr<Communicator> find_ranks(const Launcher& launcher, bool has_own_shard) {
  // Starting MPI takes a third of a second, which a process on its own need not pay.
  if (launcher.ranks <= 1) return std::make_unique<Communicator>();
  std::unique_ptr<Communicator> ranks = start_mpi(launcher);
  if (ranks && ranks->size > 1) return ranks;
  if (!has_own_shard) refuse_strangers(launcher.ranks);
  return std::make_unique<Communicator>();
}

}  // namespace

bool is_built_with_mpi() { return PARLOUR_HAS_MPI != 0; }

std::unique_ptr<Communicator> join_ranks(const Launcher& launcher, bool has_own_shard) {
  // A default that suits ranks of one thread would leave most of the node idle.
  if (launcher.has_bound_unasked) take_processors_of(getppid());
  std::unique_ptr<Communicator> ranks = find_ranks(launcher, has_own_shard);
  // Not every cluster keeps a job to its own processors.
  if (const long granted = granted_processors(); granted > 0)
    ranks->processor_share *= std::min(1.0, static_cast<double>(granted) / usable_processors());
  return ranks;
}

}  // namespace parlour
