#pragma once

#include <algorithm>

#include "core/integers.hpp"
#include "core/poll.hpp"

namespace parlour::cribbage {

// Polls once in so many steps, which keeps the loops that it serves tight.
class Pace {
 public:
  Pace(const Poll& poll, double all_steps) : poll_(poll), all_steps_(all_steps) {}

  void step(int64_t steps = 1) {
    steps_ += steps;
    if (steps_ >= next_poll_) [[unlikely]] {
      next_poll_ = steps_ + stride;
      poll_(std::min(static_cast<double>(steps_) / all_steps_, 1.0));
    }
  }

  // Calls visit(0), visit(1) and so on, each as a step.
  template <class Visit>
  void for_each(int64_t count, const Visit& visit) {
    for (int64_t begin = 0; begin < count; begin += stride) {
      const int64_t end = std::min(begin + stride, count);
      for (int64_t i = begin; i < end; ++i) visit(i);
      step(end - begin);
    }
  }

 private:
  static constexpr int64_t stride = 1 << 18;

  const Poll& poll_;
  double all_steps_;
  int64_t steps_ = 0;
  int64_t next_poll_ = stride;
};

}  // namespace parlour::cribbage
