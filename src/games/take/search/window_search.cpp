// A pile's value follows from the window of values that the largest move spans, so once a window
// recurs, all that follows it recurs too. Brent's method finds such a window without keeping the
// past: mark one, look for it among the next `reach`, and if it is not there move the mark and
// double the reach. The nearest recurrence gives the least period. Two fresh streams, a period
// apart, then show the last pile at which they differ.

#include "games/take/search/window_search.hpp"

#include <algorithm>
#include <optional>
#include <utility>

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

  Periodicity run() const {
    const Periodicity bound = find_recurrence();
    if (!bound.decided()) return {};
    return Periodicity{least_preperiod(bound), bound.period}.within(max_piles_);
  }

 private:
  using Numbers = std::vector<typename Stream::Number>;

  Stream new_stream() const { return {moves_, sequence_, max_piles_, poll_}; }

  // The least period, and a pile from which it holds.
  Periodicity find_recurrence() const {
    const int64_t window = moves_.back();
    Stream stream = new_stream();
    Numbers recent(window);
    stream.next(recent);
    int64_t marked_pile = 0;
    for (int64_t reach = 2 * window;; reach *= 2) {
      reach = std::min(reach, max_piles_);
      const Numbers mark = recent;
      for (int64_t passed = 0; passed < reach;) {
        const int64_t stretch = std::min(reach - passed, std::max(window, usual_stretch));
        recent.resize(window + stretch);
        stream.next(std::span(recent).subspan(window));
        const auto later = std::span(std::as_const(recent)).subspan(1);
        if (const auto found = position_of(mark, later, poll_)) {
          return {marked_pile, passed + 1 + *found};
        }
        recent.erase(recent.begin(), recent.begin() + stretch);
        passed += stretch;
      }
      if (reach == max_piles_ && marked_pile >= max_piles_) return {};
      marked_pile += reach;
    }
  }

  int64_t least_preperiod(Periodicity bound) const {
    if (bound.preperiod == 0) return 0;
    Stream trailing = new_stream();
    Stream leading = new_stream();
    const int64_t stretch = std::min(usual_stretch, 2 * moves_.back());
    Numbers behind(stretch);
    Numbers ahead(stretch);
    for (int64_t left = bound.period; left > 0; left -= stretch) {
      leading.next(std::span(ahead).first(std::min(left, stretch)));
    }
    int64_t preperiod = 0;
    for (int64_t pile = 0; pile < std::min(bound.preperiod, preperiod + moves_.back());) {
      trailing.next(behind);
      leading.next(ahead);
      pile += stretch;
      const auto last_difference = std::mismatch(behind.rbegin(), behind.rend(), ahead.rbegin());
      if (last_difference.first != behind.rend()) {
        preperiod = pile - (last_difference.first - behind.rbegin());
      }
    }
    return preperiod;
  }

  const Moves& moves_;
  Sequence sequence_;
  int64_t max_piles_;
  Poll poll_;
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
