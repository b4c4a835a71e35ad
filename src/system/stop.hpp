#pragma once

#include <atomic>
#include <exception>
#include <limits>

namespace parlour {

// Thrown to leave work that a stop has cut short.
struct Stopped : std::exception {};

// Sets the handler of the signals that terminals and batch systems send as warnings.
void handle_stop_signals(void (*handler)(int));

// When a run must end early.
class Stop {
 public:
  static constexpr double never = std::numeric_limits<double>::infinity();

  explicit Stop(double time_limit = never);

  // From now on those signals ask for a stop, and do not end the process.
  static void catch_signals();
  void request();
  bool is_requested() const { return seconds_overdue() >= 0; }
  // Throws Stopped once a stop has been due for `grace` seconds.
  void poll(double grace = 0) const;
  bool is_out_of_time() const;

 private:
  double seconds_overdue() const;

  double deadline_;
  std::atomic<double> requested_at_ = never;
};

}  // namespace parlour
