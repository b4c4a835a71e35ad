// How a block calls a function whose cost nobody knows.
//
// The calls are made in turns of a few milliseconds. A turn claims as many as the pace of the last
// one allows, and gives back any that it has no time for. So quick calls seldom meet a lock or a
// clock, slow ones are shared among idle threads one by one, and the block can be saved between
// turns.
#pragma once

#include <exception>
#include <functional>
#include <parlour/study.hpp>
#include <string>

#include "core/resumable.hpp"

namespace parlour::user {

// The library's side of one turn.
class detail::Caller {
 public:
  explicit Caller(const Poll& poll) : poll_(poll), polled_at_(now()), ends_at_(polled_at_ + 0.02) {}
  Caller(const Caller&) = delete;
  Caller& operator=(const Caller&) = delete;
  virtual ~Caller() = default;

  // On behalf of the user's function.
  void poll();

 protected:
  bool is_out_of_time() const { return now() >= ends_at_; }
  // For the handler of whatever the user's function has thrown. `place` is the point, and the
  // sample if there is one.
  [[noreturn]] void rethrow_at(const std::string& place) const;
  // The function may have caught what a poll threw, and gone on to set values that mean nothing.
  void require_no_stop() const {
    if (stop_) std::rethrow_exception(stop_);
  }
  // A poll calls it once the turn should end after this call, and before it throws.
  virtual void end_soon() = 0;

 private:
  static double now() { return Stopwatch::now(CLOCK_MONOTONIC_COARSE); }

  Poll poll_;
  double polled_at_;
  double ends_at_;
  std::exception_ptr stop_;
};

// Makes at least the first of the calls, and moves `begin` past each whose outcome is in the state.
using Turn = std::function<void(Range& calls, const Poll& poll)>;

// Makes calls 0 to count - 1, whose outcomes go to what `outcomes` visits.
void call_in_turns(int64_t count, const Poll& poll, const PieceKey& key, const VisitState& outcomes,
                   const Turn& turn);

// For an audit, which has no business with hours of work.
class Patience : public Watcher {
 public:
  // Does work(poll), unless 20 s have passed before it begins or when it polls.
  template <class Work>
  bool allows(const Work& work) {
    try {
      poll(0);
      work(*this);
      return true;
    } catch (const Lost&) {
      return false;
    }
  }

  void poll(double /*share_done*/) override {
    if (clock_.seconds() > 20) throw Lost();
  }

 private:
  struct Lost : std::exception {};

  Stopwatch clock_;
};

}  // namespace parlour::user
