// A pile's value follows from the window of values that the largest move spans, so once a window
// recurs, all that follows it recurs too. Brent's method finds such a window without keeping the
// past: mark one, look for it among the next `reach`, and if it is not there move the mark and
// double the reach. The nearest recurrence gives the least period. Two fresh streams, a period
// apart, then show the last pile at which they differ.

#include "games/take/search/window_search.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "core/resumable.hpp"
#include "games/take/search/row_search.hpp"

namespace parlour::take {
namespace {

constexpr int64_t usual_stretch = int64_t{1} << 15;

template <class Number>
std::span<const uint8_t> bytes_of(std::span<const Number> values) {
  return {reinterpret_cast<const uint8_t*>(values.data()), values.size_bytes()};
}

// Where `wanted` first lies in `values`.
template <class Number>
std::optional<int64_t> position_of(const std::vector<Number>& wanted,
                                   std::span<const Number> values, const Poll& poll) {
  for (size_t from = 0;;) {
    const std::optional<int64_t> found =
        find_in_row(bytes_of<Number>(wanted), bytes_of(values).subspan(from), poll);
    if (!found) return std::nullopt;
    const size_t offset = from + *found;
    if (offset % sizeof(Number) == 0) return offset / sizeof(Number);
    from = offset + 1;
  }
}

template <class Stream>
class WindowSearch {
 public:
  WindowSearch(const Moves& moves, Sequence sequence, int64_t max_piles, const Poll& poll)
      : moves_(moves), sequence_(sequence), max_piles_(max_piles), poll_(poll.held_at(0)) {}

  Periodicity run() {
    const Resumable work(poll_, {"windows", {static_cast<int64_t>(sequence_), max_piles_}, moves_},
                         [&](State& state) { visit(state); });
    if (!bound_.decided()) find_recurrence(work);
    if (!bound_.decided()) return {};
    if (bound_.preperiod > 0) find_preperiod(work);
    return Periodicity{preperiod_, bound_.period}.within(max_piles_);
  }

 private:
  using Numbers = std::vector<typename Stream::Number>;

  Stream& made(std::optional<Stream>& stream) const {
    if (!stream) stream.emplace(moves_, sequence_, max_piles_, poll_);
    return *stream;
  }

  void visit(State& state) {
    state(bound_, marked_pile_, reach_, passed_, compared_, preperiod_, mark_, recent_,
          made(leading_));
    if (bound_.decided()) state(made(trailing_));
  }

  // The least period, and a pile from which it holds.
  void find_recurrence(const Resumable& work) {
    const int64_t window = moves_.back();
    if (recent_.empty()) {
      recent_.resize(window);
      made(leading_).next(recent_);
      mark_ = recent_;
      reach_ = std::min(2 * window, max_piles_);
    }
    for (;; work.safe_point()) {
      if (passed_ == reach_) {
        if (reach_ == max_piles_ && marked_pile_ >= max_piles_) return;
        marked_pile_ += std::exchange(passed_, 0);
        reach_ = std::min(2 * reach_, max_piles_);
        mark_ = recent_;
      }
      const int64_t stretch = std::min(reach_ - passed_, std::max(window, usual_stretch));
      recent_.resize(window + stretch);
      leading_->next(std::span(recent_).subspan(window));
      const auto later = std::span(std::as_const(recent_)).subspan(1);
      if (const auto found = position_of(mark_, later, poll_)) {
        bound_ = {marked_pile_, std::exchange(passed_, 0) + 1 + *found};
        leading_.reset();
        mark_ = Numbers();
        recent_ = Numbers();
        return;
      }
      recent_.erase(recent_.begin(), recent_.begin() + stretch);
      passed_ += stretch;
    }
  }

  void find_preperiod(const Resumable& work) {
    const int64_t stretch = std::min(usual_stretch, 2 * moves_.back());
    Numbers behind(stretch);
    Numbers ahead(stretch);
    const auto offer_safe_point = [&](int64_t piles) {
      if (piles % usual_stretch < stretch) work.safe_point();
    };
    for (; passed_ < bound_.period; offer_safe_point(passed_)) {
      const int64_t count = std::min(bound_.period - passed_, stretch);
      made(leading_).next(std::span(ahead).first(count));
      passed_ += count;
    }
    for (; compared_ < std::min(bound_.preperiod, preperiod_ + moves_.back());
         offer_safe_point(compared_)) {
      made(trailing_).next(behind);
      leading_->next(ahead);
      compared_ += stretch;
      const auto last_difference = std::mismatch(behind.rbegin(), behind.rend(), ahead.rbegin());
      if (last_difference.first != behind.rend())
        preperiod_ = compared_ - (last_difference.first - behind.rbegin());
    }
  }

  const Moves& moves_;
  Sequence sequence_;
  int64_t max_piles_;
  Poll poll_;

  std::optional<Stream> leading_;
  std::optional<Stream> trailing_;
  Numbers mark_;
  Numbers recent_;
  int64_t marked_pile_ = 0;
  int64_t reach_ = 0;
  int64_t passed_ = 0;  // since the mark; and once there is a bound, by the leading stream alone
  Periodicity bound_;
  int64_t compared_ = 0;
  int64_t preperiod_ = 0;
};

}  // namespace

template <class Stream>
Periodicity search_by_windows(const Moves& moves, Sequence sequence, int64_t max_piles,
                              const Poll& poll) {
  return WindowSearch<Stream>(moves, sequence, max_piles, poll).run();
}
template Periodicity search_by_windows<WinsStream>(const Moves&, Sequence, int64_t, const Poll&);
template Periodicity search_by_windows<GrundyStream>(const Moves&, Sequence, int64_t, const Poll&);
template Periodicity search_by_windows<RowStream>(const Moves&, Sequence, int64_t, const Poll&);

double window_search_bytes(int64_t largest_move, Sequence sequence) {
  const double numbers = 5 * static_cast<double>(largest_move) + 2 * usual_stretch;
  return sequence == Sequence::grundy ? 2 * numbers : numbers;
}

}  // namespace parlour::take
