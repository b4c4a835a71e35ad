#pragma once

#include <chrono>
#include <functional>
#include <thread>

#include "system/places.hpp"

namespace parlour {

// Starts OpenMP's threads, which then serve every parallel loop that this thread opens. There are
// fewer if OMP_THREAD_LIMIT says so. Any pinning keeps to `own`.
void start_team(int threads, const Places& own = places());

// Calls `work` after each interval, for as long as the thread that it gives is kept. That thread is
// for watching and waiting, and is none of the team.
std::jthread repeat_every(std::chrono::milliseconds interval, std::function<void()> work);

}  // namespace parlour
