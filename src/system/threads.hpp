#pragma once

#include <chrono>
#include <functional>
#include <thread>

namespace parlour {

// Runs `work` once on each of `count` threads, of which this is one, and waits for them all. It
// then throws the first exception that any of them threw.
void on_threads(int count, const std::function<void()>& work);

// The same for work(0) to work(items - 1), each on whichever thread is free.
void for_each_on_threads(int count, size_t items, const std::function<void(size_t)>& work);

// Calls `work` after each interval, for as long as the thread that it gives is kept.
std::jthread repeat_every(std::chrono::seconds interval, std::function<void()> work);

}  // namespace parlour
