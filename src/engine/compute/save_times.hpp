// When a long block is next saved, if no stop comes first. Times are in seconds by any one clock.
#pragma once

#include <algorithm>

namespace parlour {

class SaveTimes {
 public:
  static constexpr double usual_wait = 45;

  // A shorter `least_wait` shortens all waits in proportion.
  explicit SaveTimes(double now, double least_wait = usual_wait)
      : scale_(least_wait / usual_wait), saved_at_(now), next_(now + least_wait) {}

  double next() const { return next_; }

  // A large checkpoint waits until it is worth its likely cost, even if it is the first.
  void allow_for(double bytes) { next_ = std::max(next_, after_cost(bytes / bytes_in_a_second_)); }

  void note_save(double now, double bytes, double cost) {
    // The time for a small one says nothing of the disk's pace.
    if (bytes > 1e8) bytes_in_a_second_ = bytes / cost;
    saved_at_ = now;
    next_ = after_cost(cost);
  }

 private:
  static constexpr double times_the_cost = 20;

  double after_cost(double cost) const {
    return saved_at_ + scale_ * std::max(usual_wait, times_the_cost * cost);
  }

  double scale_;
  double saved_at_;
  double next_;
  double bytes_in_a_second_ = 5e8;  // a guess, until a large checkpoint shows it
};

}  // namespace parlour
