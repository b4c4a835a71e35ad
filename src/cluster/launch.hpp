#pragma once

#include <memory>

#include "cluster/launcher.hpp"
#include "engine/communicator.hpp"

namespace parlour {

// The ranks that the launcher started. Where they cannot reach each other, it is this process alone
// if `has_own_shard`. Otherwise that is refused, since each would run the whole job.
std::unique_ptr<Communicator> join_ranks(const Launcher& launcher, bool has_own_shard);

bool is_built_with_mpi();

}  // namespace parlour
