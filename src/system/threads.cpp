#include "system/threads.hpp"

#include <omp.h>
#include <pthread.h>

#include <condition_variable>
#include <cstdlib>
#include <mutex>
#include <shared_mutex>
#include <sstream>
#include <system_error>
#include <vector>

#include "core/parallel.hpp"

namespace parlour {
namespace {

// 0 unless OMP_STACKSIZE gives it: a number, and then B, K (the default), M or G.
size_t stack_bytes_wanted() {
  const char* text = std::getenv("OMP_STACKSIZE");
  size_t size = 0;
  char unit = 'k';
  std::istringstream(text != nullptr ? text : "") >> size >> unit;
  const size_t power = std::string_view("bkmg").find(static_cast<char>(std::tolower(unit)));
  return power == std::string_view::npos ? 0 : size << (10 * power);
}

// OpenMP ends the process if it cannot start a thread, so as many are first tried here.
void require_threads(int count) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_bytes_wanted());  // which refuses 0
  std::vector<pthread_t> started;
  started.reserve(count);
  std::shared_mutex gate;
  const auto wait_at = [](void* closed) -> void* {
    const std::shared_lock passing(*static_cast<std::shared_mutex*>(closed));
    return nullptr;
  };
  int fault = 0;
  gate.lock();
  while (fault == 0 && std::ssize(started) < count) {
    pthread_t thread{};
    fault = pthread_create(&thread, &attributes, wait_at, &gate);
    if (fault == 0) started.push_back(thread);
  }
  gate.unlock();
  for (const pthread_t thread : started) pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  if (fault != 0) throw std::system_error(fault, std::generic_category());
}

// By OpenMP's own rules.
size_t place_of_thread(size_t thread, size_t threads, size_t place_count, omp_proc_bind_t policy) {
  const bool is_close = policy == omp_proc_bind_true || policy == omp_proc_bind_close;
  if (is_close && threads <= place_count) return thread;
  return is_close || policy == omp_proc_bind_spread ? thread * place_count / threads : 0;
}

}  // namespace

void start_team(int threads, const Places& own) {
  threads = std::min(threads, omp_get_thread_limit());
  require_threads(threads - 1);
  omp_set_dynamic(0);
  const omp_proc_bind_t policy = omp_get_proc_bind();
  const bool must_move = !own.empty() && own != places_of_openmp();
  int started = 1;
#pragma omp parallel num_threads(threads)
  {
    const int thread = omp_get_thread_num();
    if (thread == 0) started = omp_get_num_threads();
    if (must_move) pin_this_thread(own[place_of_thread(thread, threads, own.size(), policy)]);
  }
  set_team_size(started);
}

std::jthread repeat_every(std::chrono::milliseconds interval, std::function<void()> work) {
  return std::jthread([interval, repeated = std::move(work)](const std::stop_token& stop) {
    std::mutex mutex;
    std::condition_variable_any stopped;
    std::unique_lock lock(mutex);
    while (!stopped.wait_for(lock, stop, interval, [&] { return stop.stop_requested(); }))
      repeated();
  });
}

}  // namespace parlour
