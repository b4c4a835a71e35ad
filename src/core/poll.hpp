// How long work says how far it has come, and lets itself be stopped.
#pragma once

#include <algorithm>
#include <functional>

#include "core/integers.hpp"
#include "core/state.hpp"

namespace parlour {

class Keeper;

// Whoever waits for the work.
class Watcher {
 public:
  virtual ~Watcher() = default;

  // Takes the share (0 to 1) of the work's time that has passed, and may throw to end the work.
  // Any thread that helps with the work may call it.
  virtual void poll(double share_done) = 0;
  // Null unless the work can be saved part way: see resumable.hpp.
  virtual Keeper* keeper() { return nullptr; }
};

// Work calls this every few milliseconds with the share of itself that is done. It need not know
// which part it is of all that the watcher waits for. The watcher must outlive it.
class Poll {
 public:
  constexpr Poll() = default;
  Poll(Watcher& watcher) : watcher_(&watcher) {}

  void operator()(double share_done) const {
    if (watcher_ != nullptr) watcher_->poll(begin_ + size_ * std::min(share_done, 1.0));
  }

  // For the work between two shares of this.
  Poll between(double begin, double end) const {
    Poll inner = *this;
    inner.begin_ = begin_ + size_ * begin;
    inner.size_ = size_ * (end - begin);
    return inner;
  }

  // For one of `count` equal parts.
  Poll part(int64_t index, int64_t count) const {
    const double each = 1 / static_cast<double>(count);
    return between(static_cast<double>(index) * each, static_cast<double>(index + 1) * each);
  }

  // For work whose time says nothing of the time that is left, such as a set-up or a search of
  // unknown length. It can be stopped, but the share stands still.
  Poll held_at(double share) const { return between(share, share); }

  // For work that another thread may do, or whose outcome other blocks share.
  Poll unsaved() const {
    Poll inner = *this;
    inner.is_saved_ = false;
    return inner;
  }

  Keeper* keeper() const { return watcher_ != nullptr && is_saved_ ? watcher_->keeper() : nullptr; }

 private:
  Watcher* watcher_ = nullptr;
  bool is_saved_ = true;
  double begin_ = 0;
  double size_ = 1;
};

inline constexpr Poll never_stop;

// Gives out the polls of unequal parts that follow one another.
class PollParts {
 public:
  PollParts(const Poll& poll, double all_sizes) : poll_(poll), all_sizes_(all_sizes) {}

  Poll next(double size) {
    const double before = done_;
    done_ = std::min(done_ + size / all_sizes_, 1.0);
    return poll_.between(before, done_);
  }

 private:
  Poll poll_;
  double all_sizes_;
  double done_ = 0;
};

// Polls once in so many steps of a loop, which keeps the loop tight.
class Pacer {
 public:
  // For steps of about a nanosecond.
  static constexpr int64_t usual_stride = int64_t{1} << 21;

  // Its share stands still.
  explicit Pacer(const Poll& poll = never_stop) : Pacer(poll.held_at(0), 1) {}
  // The work is done when it reaches `end`.
  Pacer(const Poll& poll, double end, int64_t stride = usual_stride)
      : poll_(poll), end_(std::max(end, 1.0)), stride_(stride), next_poll_(stride) {}

  // For work that ends after a known number of steps.
  void step(int64_t steps = 1) { step_to(steps_ + steps, steps); }

  // For work that ends at a known place, however many steps that takes.
  void step_to(int64_t place, int64_t steps) {
    steps_ += steps;
    if (steps_ < next_poll_) [[likely]] {
      return;
    }
    next_poll_ = steps_ + stride_;
    poll_(static_cast<double>(place) / end_);
  }

  // Calls visit(0), visit(1) and so on, each as a step.
  template <class Visit>
  void for_each(int64_t count, const Visit& visit) {
    for (int64_t begin = 0; begin < count; begin += stride_) {
      const int64_t end = std::min(begin + stride_, count);
      for (int64_t i = begin; i < end; ++i) visit(i);
      step(end - begin);
    }
  }

  // The two halves of step(), for a loop that cannot afford its test.
  void count(int64_t steps = 1) { steps_ += steps; }
  void poll(int64_t steps_not_yet_counted = 0) const {
    poll_(static_cast<double>(steps_ + steps_not_yet_counted) / end_);
  }

  const Poll& watched() const { return poll_; }

  // So that work which is loaded from a checkpoint goes on from its share.
  void visit(State& state) { state(steps_, next_poll_); }

 private:
  Poll poll_;
  double end_;
  int64_t stride_;
  int64_t steps_ = 0;
  int64_t next_poll_;
};

// Throws to end work that has no shares to tell.
using StopCheck = std::function<void()>;

}  // namespace parlour
