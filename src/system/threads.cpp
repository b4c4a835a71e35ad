#include "system/threads.hpp"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <future>
#include <mutex>
#include <vector>

namespace parlour {

void on_threads(int count, const std::function<void()>& work) {
  // No thread begins until all exist, so that a failure to start one need not wait for the rest.
  std::promise<bool> all_started;
  const std::shared_future<bool> may_begin = all_started.get_future();
  std::vector<std::future<void>> others;
  others.reserve(std::max(count, 0));
  try {
    while (std::ssize(others) + 1 < count) {
      others.push_back(std::async(std::launch::async, [may_begin, &work] {
        if (may_begin.get()) work();
      }));
    }
  } catch (...) {
    all_started.set_value(false);
    throw;
  }
  all_started.set_value(true);
  work();
  for (std::future<void>& other : others) other.get();
}

void for_each_on_threads(int count, size_t items, const std::function<void(size_t)>& work) {
  std::atomic<size_t> next = 0;
  on_threads(static_cast<int>(std::min<size_t>(count, items)), [&] {
    for (size_t item = next++; item < items; item = next++) work(item);
  });
}

std::jthread repeat_every(std::chrono::seconds interval, std::function<void()> work) {
  return std::jthread([interval, repeated = std::move(work)](const std::stop_token& stop) {
    std::mutex mutex;
    std::condition_variable_any stopped;
    std::unique_lock lock(mutex);
    while (!stopped.wait_for(lock, stop, interval, [&] { return stop.stop_requested(); }))
      repeated();
  });
}

}  // namespace parlour
