#include "core/parallel.hpp"

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <memory>
#include <utility>

#include "core/stopwatch.hpp"

namespace parlour {
namespace {

thread_local int threads_of_team = 1;
thread_local bool is_alone = false;
thread_local double seconds_of_helpers = 0;

// Those that wait at the end of the region, and have not been promised a task.
std::atomic<int> idle_threads = 0;

bool is_in_region() { return omp_get_level() > 0; }

bool claim_idle_thread() {
  int idle = idle_threads;
  while (idle > 0 && !idle_threads.compare_exchange_weak(idle, idle - 1)) {
  }
  return idle > 0;
}

class Loop {
 public:
  Loop(int64_t count, const std::function<void(int64_t)>& work) : count_(count), work_(work) {}

  void run() {
    is_inner_ ? run_with_helpers() : run_as_region();
    if (fault_) std::rethrow_exception(fault_);
  }

 private:
  void run_as_region() {
    const int threads = threads_of_team;
    const auto needed = static_cast<int>(std::min<int64_t>(count_, threads));
    idle_threads = threads - needed;
#pragma omp parallel num_threads(threads)
    if (omp_get_thread_num() < needed) {
      take_items();
      ++idle_threads;
    }
  }

  void run_with_helpers() {
    // A waiting task may run any of its own children, so this one has none but the helpers.
#pragma omp task if (false)
#pragma omp taskgroup
    take_items();
    seconds_of_helpers += helpers_seconds_;
  }

  void take_items() noexcept {
    try {
      for (int64_t item = next_++; item < count_; item = next_++) {
        if (is_inner_) call_idle_threads();
        work_(item);
      }
    } catch (...) {
      next_ = count_;
      if (!has_failed_.exchange(true)) fault_ = std::current_exception();
    }
  }

  void call_idle_threads() {
    while (idle_threads > 0 && helpers_on_their_way_ < count_ - next_) {
      ++helpers_on_their_way_;
      if (!give_to_idle_thread([this] { help(); })) --helpers_on_their_way_;
    }
  }

  void help() {
    --helpers_on_their_way_;
    const double before = processor_seconds();
    take_items();
    helpers_seconds_ += processor_seconds() - before;
  }

  const bool is_inner_ = is_in_region();
  const int64_t count_;
  const std::function<void(int64_t)>& work_;
  std::atomic<int64_t> next_ = 0;
  std::atomic<int64_t> helpers_on_their_way_ = 0;
  std::atomic<double> helpers_seconds_ = 0;
  std::atomic<bool> has_failed_ = false;
  std::exception_ptr fault_;
};

}  // namespace

void set_team_size(int threads) { threads_of_team = threads; }

int team_size() {
  if (is_alone) return 1;
  return is_in_region() ? omp_get_num_threads() : threads_of_team;
}

void for_each_in_parallel(int64_t count, const std::function<void(int64_t)>& work) {
  if (count <= 1 || team_size() == 1) {
    for (int64_t item = 0; item < count; ++item) work(item);
    return;
  }
  Loop(count, work).run();
}

void for_each_in_parallel(int64_t count, int64_t most_at_once,
                          const std::function<void(int64_t)>& work) {
  if (most_at_once >= team_size()) return for_each_in_parallel(count, work);
  std::atomic<int64_t> next = 0;
  for_each_in_parallel(std::min(count, most_at_once), [&](int64_t /*thread*/) {
    try {
      for (int64_t item = next++; item < count; item = next++) work(item);
    } catch (...) {
      next = count;
      throw;
    }
  });
}

bool give_to_idle_thread(std::function<void()> work) {
  if (!is_in_region() || idle_threads == 0) return false;
  // A thread that was claimed could not be given back if this failed.
  auto owned = std::make_unique<std::function<void()>>(std::move(work));
  if (!claim_idle_thread()) return false;
  std::function<void()>* const given = owned.release();
#pragma omp task firstprivate(given)
  {
    (*std::unique_ptr<std::function<void()>>(given))();
    ++idle_threads;
  }
  return true;
}

OnOneThread::OnOneThread() : was_alone_(std::exchange(is_alone, true)) {}

OnOneThread::~OnOneThread() { is_alone = was_alone_; }

double processor_seconds() { return Stopwatch::now(CLOCK_THREAD_CPUTIME_ID) + seconds_of_helpers; }

}  // namespace parlour
