#pragma once

#include <memory>

#include "engine/communicator.hpp"

namespace parlour {

// Starts MPI, which ends with the communicator. Only a build with MPI has it.
std::unique_ptr<Communicator> join_mpi_ranks();

}  // namespace parlour
