// Sharing work among OpenMP's threads. Every parallel step of the program goes through here.
//
// The outermost loop opens a region. A loop inside it, such as that of a long block, makes a task
// for each thread that has run out of work. So idle threads join it, and in a busy run it is a
// plain loop. OpenMP lets no exception leave a region or a task, so they are carried out by hand.
#pragma once

#include <cstdint>
#include <functional>

namespace parlour {

// The loops that this thread opens from now on have that many threads. They have one by default.
void set_team_size(int threads);
int team_size();

// Calls work(0) to work(count - 1), each on whichever thread is free, and begins them in that
// order. Once one throws no more are begun, and its exception is thrown when the others have ended.
void for_each_in_parallel(int64_t count, const std::function<void(int64_t)>& work);

// The same, where memory allows only so many at once. The other threads can help with those.
void for_each_in_parallel(int64_t count, int64_t most_at_once,
                          const std::function<void(int64_t)>& work);

// Inside such a loop, gives `work` to an idle thread, or returns false if there is none. The work
// must not throw. The outermost loop waits for it.
bool give_to_idle_thread(std::function<void()> work);

// While this lasts, no other thread helps with the loops of its thread.
class OnOneThread {
 public:
  OnOneThread();
  OnOneThread(const OnOneThread&) = delete;
  OnOneThread& operator=(const OnOneThread&) = delete;
  ~OnOneThread();

 private:
  bool was_alone_;
};

// The processor time of this thread, and of all that have helped with its inner loops.
double processor_seconds();

}  // namespace parlour
