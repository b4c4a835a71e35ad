#include "user/turns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>

#include "core/errors.hpp"
#include "core/parallel.hpp"

namespace parlour::user {
namespace {

class Turns {
 public:
  Turns(int64_t count, const Poll& poll, const Turn& turn)
      : count_(count), poll_(poll), turn_(turn), unclaimed_{{0, count}} {}

  int64_t calls_left() const { return count_ - made_; }

  void take_one() {
    std::unique_lock lock(mutex_);
    if (unclaimed_.empty()) return;
    Range& lowest = unclaimed_.back();
    const Range claimed{lowest.begin, std::min(lowest.end, lowest.begin + claim_)};
    lowest.begin = claimed.end;
    if (lowest.size() == 0) unclaimed_.pop_back();
    const Poll held = poll_.held_at(static_cast<double>(made_) / static_cast<double>(count_));
    lock.unlock();
    Range left = claimed;
    const Stopwatch clock;
    try {
      held(0);
      turn_(left, held);
    } catch (...) {
      give_back(claimed, left, clock.seconds());
      throw;
    }
    give_back(claimed, left, clock.seconds());
  }

  void visit(State& state) { state(unclaimed_, made_, claim_); }

 private:
  void give_back(Range claimed, Range left, double seconds) {
    constexpr double seconds_of_a_turn = 0.005;
    const std::lock_guard lock(mutex_);
    const int64_t made = left.begin - claimed.begin;
    made_ += made;
    if (left.size() > 0) unclaimed_.push_back(left);
    const double growth = std::min(seconds_of_a_turn / seconds, 32.0);
    claim_ = 1 + static_cast<int64_t>(growth * static_cast<double>(made));
  }

  const int64_t count_;
  const Poll poll_;
  const Turn& turn_;
  std::mutex mutex_;
  std::vector<Range> unclaimed_;
  int64_t made_ = 0;
  int64_t claim_ = 1;
};

}  // namespace

void call_in_turns(int64_t count, const Poll& poll, const PieceKey& key, const VisitState& outcomes,
                   const Turn& turn) {
  if (count == 0) return;
  Turns turns(count, poll, turn);
  const Resumable work(poll, key, [&](State& state) {
    state(turns);
    outcomes(state);
  });
  const int64_t left_at_first = turns.calls_left();
  try {
    while (turns.calls_left() > 0) {
      int64_t next = 0;
      const int64_t in_a_round = std::min<int64_t>(turns.calls_left(), 64 * team_size());
      work.for_each(next, in_a_round, never_stop, [&](int64_t /*turn*/) { turns.take_one(); });
    }
  } catch (...) {
    // A stop may end a long call, and those that were made before it are worth saving.
    if (turns.calls_left() < left_at_first) work.safe_point();
    throw;
  }
}

void detail::Caller::poll() {
  const double time = now();
  if (time == polled_at_) return;
  polled_at_ = time;
  if (time >= ends_at_) end_soon();
  try {
    poll_(0);
    if (const Keeper* keeper = poll_.keeper()) keeper->give_up_if_stopped();
  } catch (...) {
    stop_ = std::current_exception();
    end_soon();
    throw;
  }
}

void detail::Caller::rethrow_at(const std::string& place) const {
  require_no_stop();
  try {
    throw;
  } catch (const std::exception& fault) {
    throw Failure(fmt::format("{}: {}", place, cause_of(fault)));
  } catch (...) {
    throw Failure(place + ": the function threw something that is no std::exception");
  }
}

void Call::poll_for(detail::Caller& caller) { caller.poll(); }

void detail::refuse_handle() {
  throw Failure(
      "the function used a handle that is not this study's; declare each in the study that uses "
      "it, and capture them with [=], not [&]");
}

void detail::refuse_count(int64_t count) {
  throw Failure(fmt::format(
      "random.below() was given {0}, or random.happens() the denominator {0}; it must be 1 or more",
      count));
}

}  // namespace parlour::user
