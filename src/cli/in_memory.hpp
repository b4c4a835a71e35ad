// `run --in-memory`, for a caller that will load the whole result and then delete its file.
#pragma once

#include "engine/job.hpp"

namespace parlour::cli {

// Refuses a job whose values could not be loaded.
void require_room_to_load(const Job& job);

}  // namespace parlour::cli
