// A library to preload, which prints the greatest share of a process's processor time that was
// spent holding any one mutex. Each hold is overstated by the time of reading the clock.
#include <dlfcn.h>
#include <pthread.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <cstdio>
#include <ctime>

namespace {

int64_t nanoseconds(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

// By a hash of the mutex's address. Only its holder writes an entry, unless two share one.
struct Held {
  std::atomic<int> depth;
  std::atomic<int64_t> since;
  std::atomic<int64_t> in_all;
};
std::array<Held, 65'521> held;

Held& entry_of(const pthread_mutex_t* mutex) {
  return held[reinterpret_cast<uintptr_t>(mutex) / 8 % held.size()];
}

void note_taken(const pthread_mutex_t* mutex) {
  Held& entry = entry_of(mutex);
  if (entry.depth++ == 0) entry.since = nanoseconds(CLOCK_THREAD_CPUTIME_ID);
}

void note_released(const pthread_mutex_t* mutex) {
  Held& entry = entry_of(mutex);
  if (entry.depth == 0) return;  // it was taken by pthread_mutex_trylock
  if (--entry.depth == 0) entry.in_all += nanoseconds(CLOCK_THREAD_CPUTIME_ID) - entry.since;
}

template <class... Arguments>
int call_original(void* original, Arguments... arguments) {
  return reinterpret_cast<int (*)(Arguments...)>(original)(arguments...);
}

[[gnu::destructor]] void report() {
  int64_t most = 0;
  for (const Held& entry : held) most = std::max<int64_t>(most, entry.in_all);
  const auto all = static_cast<double>(nanoseconds(CLOCK_PROCESS_CPUTIME_ID));
  std::fprintf(stderr, "%.4f\n", static_cast<double>(most) / all);
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the system's names are reserved
extern "C" int pthread_mutex_lock(pthread_mutex_t* mutex) {
  static void* const original = dlsym(RTLD_NEXT, "pthread_mutex_lock");
  const int status = call_original(original, mutex);
  note_taken(mutex);
  return status;
}

extern "C" int pthread_mutex_unlock(pthread_mutex_t* mutex) {
  static void* const original = dlsym(RTLD_NEXT, "pthread_mutex_unlock");
  note_released(mutex);
  return call_original(original, mutex);
}

extern "C" int pthread_cond_wait(pthread_cond_t* condition, pthread_mutex_t* mutex) {
  static void* const original = dlsym(RTLD_NEXT, "pthread_cond_wait");
  note_released(mutex);
  const int status = call_original(original, condition, mutex);
  note_taken(mutex);
  return status;
}

extern "C" int pthread_cond_clockwait(pthread_cond_t* condition, pthread_mutex_t* mutex,
                                      clockid_t clock, const timespec* end) {
  static void* const original = dlsym(RTLD_NEXT, "pthread_cond_clockwait");
  note_released(mutex);
  const int status = call_original(original, condition, mutex, clock, end);
  note_taken(mutex);
  return status;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
