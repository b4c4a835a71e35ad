// How threads fill one table together, a segment of piles at a time.
//
// Segments must be finished in order, by one thread at a time, since a short move reaches piles
// that were only just solved. But a move of d + 1 segments reaches only what lies d segments back,
// so it can be made while the d segments before are still unfinished. So several segments are under
// way at once. Each makes its longest moves first, and more whenever its distance from the finished
// ones has fallen to a quarter. A free thread takes the earliest segment that can go on, and no
// thread waits for another while there is one.
#pragma once

#include <cmath>
#include <condition_variable>
#include <mutex>
#include <queue>
#include <span>
#include <utility>
#include <vector>

#include "core/parallel.hpp"
#include "games/take/table/shape.hpp"

namespace parlour::take {

// A Filler has
//   segment_piles()                   the size of a segment;
//   far_moves()                       some of the moves of two segments or more, rising;
//   view()                            what others may read while it finishes the next segment;
//   begin(part, first, view)          to set up a Filler::Part for the segment from that pile on;
//   reach(part, first, view, moves)   to make some of the far moves from it, the longest first;
//   finish(part, first)               to make the other moves, and append the segment to the table.
template <class Filler>
class Wavefront {
 public:
  // So many piles are filled already.
  Wavefront(Filler& filler, int64_t filled)
      : filler_(filler),
        piles_(filler.segment_piles()),
        begun_(divide_up(filled, piles_)),
        finished_(begun_),
        view_(filler.view()) {}

  // The time for the first share s of the piles is s^growth of the whole.
  void fill(int64_t size, const Resumable& work, const Poll& poll, double growth) {
    const int64_t segments = divide_up(size, piles_);
    int64_t next = begun_;
    slots_.resize(std::min<int64_t>(segments, 1 + spare_segments * (team_size() - 1)));
    work.for_each(next, segments, never_stop, [&](int64_t segment) {
      poll(std::pow(static_cast<double>(segment) / static_cast<double>(segments), growth));
      add_segment();
    });
  }

 private:
  using View = decltype(std::declval<Filler&>().view());

  // For each thread. They let the others go on while one is slow with an early segment.
  static constexpr int64_t spare_segments = 32;

  struct Slot {
    typename Filler::Part part;
    std::span<const int64_t> moves_left;
  };
  template <class Item>
  using LeastFirst = std::priority_queue<Item, std::vector<Item>, std::greater<>>;

  // Begins one, and helps with any. Whoever lets a segment go on looks for work again before it
  // leaves, so all that were begun are finished once every call has returned.
  void add_segment() {
    std::unique_lock lock(mutex_);
    for (bool has_begun = false; !has_failed_;) {
      if (!ready_.empty()) {
        const int64_t segment = ready_.top();
        ready_.pop();
        work_on(segment, false, lock);
      } else if (has_begun) {
        break;
      } else if (has_room()) {
        has_begun = true;
        work_on(begun_++, true, lock);
      } else {
        changed_.wait(lock);
      }
    }
    changed_.notify_one();
  }

  // A segment that began before half of those below it were finished could do little in advance.
  bool has_room() const { return begun_ - finished_ < std::min(std::ssize(slots_), finished_ + 1); }

  void work_on(int64_t segment, bool is_new, std::unique_lock<std::mutex>& lock) {
    Slot& slot = slots_[segment % std::ssize(slots_)];
    const int64_t distance = segment - finished_;
    View view = view_;
    const bool has_more_work = has_room() || !ready_.empty();
    lock.unlock();
    if (has_more_work) changed_.notify_one();
    try {
      const int64_t first = segment * piles_;
      if (is_new) {
        slot.moves_left = below(filler_.far_moves(), first + piles_);
        filler_.begin(slot.part, first, view);
      }
      const std::span<const int64_t> too_short = below(slot.moves_left, (distance + 1) * piles_);
      if (too_short.size() < slot.moves_left.size())
        filler_.reach(slot.part, first, view, slot.moves_left.subspan(too_short.size()));
      slot.moves_left = too_short;
      if (distance == 0) {
        filler_.finish(slot.part, first);
        view = filler_.view();
      }
    } catch (...) {
      lock.lock();
      has_failed_ = true;
      changed_.notify_all();
      throw;
    }
    lock.lock();
    if (distance == 0) {
      view_ = std::move(view);
      ++finished_;
    } else {
      waiting_.emplace(segment - (slot.moves_left.empty() ? 0 : (distance + 2) / 4), segment);
    }
    for (; !waiting_.empty() && waiting_.top().first <= finished_; waiting_.pop())
      ready_.push(waiting_.top().second);
  }

  static std::span<const int64_t> below(std::span<const int64_t> moves, int64_t limit) {
    return {moves.begin(), std::ranges::lower_bound(moves, limit)};
  }

  Filler& filler_;
  const int64_t piles_;
  std::mutex mutex_;
  std::condition_variable changed_;
  int64_t begun_;
  int64_t finished_;
  View view_;
  std::vector<Slot> slots_;
  LeastFirst<std::pair<int64_t, int64_t>> waiting_;  // each after how many must be finished first
  LeastFirst<int64_t> ready_;
  bool has_failed_ = false;
};

}  // namespace parlour::take
