#pragma once

#include <ctime>

namespace parlour {

class Stopwatch {
 public:
  // CLOCK_THREAD_CPUTIME_ID gives the processor time of the thread that reads it.
  explicit Stopwatch(clockid_t clock = CLOCK_MONOTONIC) : clock_(clock), start_(now(clock)) {}

  double seconds() const { return now(clock_) - start_; }

  // Safe in a signal handler.
  static double now(clockid_t clock = CLOCK_MONOTONIC) {
    timespec time{};
    clock_gettime(clock, &time);
    return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
  }

 private:
  clockid_t clock_;
  double start_;
};

}  // namespace parlour
