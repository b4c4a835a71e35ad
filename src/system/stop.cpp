#include "system/stop.hpp"

#include <algorithm>
#include <csignal>

#include "core/stopwatch.hpp"

namespace parlour {
namespace {

std::atomic<double> signalled_at = Stop::never;
static_assert(std::atomic<double>::is_always_lock_free, "a signal handler sets it");

void set_once(std::atomic<double>& time) {
  double unset = Stop::never;
  time.compare_exchange_strong(unset, Stopwatch::now());
}

}  // namespace

void handle_stop_signals(void (*handler)(int)) {
  struct sigaction action {};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU, SIGALRM})
    sigaction(signal, &action, nullptr);
  struct sigaction before {};
  sigaction(SIGHUP, nullptr, &before);
  if (before.sa_handler != SIG_IGN) sigaction(SIGHUP, &action, nullptr);  // as nohup leaves it
}

Stop::Stop(double time_limit) : deadline_(Stopwatch::now() + time_limit) {}

void Stop::catch_signals() {
  handle_stop_signals([](int) { set_once(signalled_at); });
  std::signal(SIGPIPE, SIG_IGN);  // a closed log should end nothing
}

void Stop::request() { set_once(requested_at_); }

void Stop::poll(double grace) const {
  if (seconds_overdue() >= grace) throw Stopped();
}

bool Stop::is_out_of_time() const { return Stopwatch::now() >= deadline_; }

double Stop::seconds_overdue() const {
  return Stopwatch::now() - std::min({deadline_, requested_at_.load(), signalled_at.load()});
}

}  // namespace parlour
