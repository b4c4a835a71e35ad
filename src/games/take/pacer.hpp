#pragma once

#include "core/integers.hpp"

namespace parlour::take {

// Tells a loop when to poll. A step is about a nanosecond's work, such as trying one move.
class Pacer {
 public:
  static constexpr int64_t steps_between_polls = int64_t{1} << 21;

  bool is_due_after(int64_t steps) {
    steps_ += steps;
    if (steps_ < steps_between_polls) return false;
    steps_ = 0;
    return true;
  }

 private:
  int64_t steps_ = 0;
};

}  // namespace parlour::take
