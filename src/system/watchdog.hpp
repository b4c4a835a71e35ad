#pragma once

#include <atomic>
#include <functional>
#include <thread>

namespace parlour {

// Calls `on_silence`, on a thread of its own, if it is not fed for that many seconds. Time for
// which the whole process is suspended does not count.
class Watchdog {
 public:
  Watchdog(int seconds, std::function<void()> on_silence);

  void feed() { silent_seconds_ = 0; }

 private:
  std::atomic<int> silent_seconds_ = 0;
  std::jthread thread_;
};

}  // namespace parlour
