// A pile's value follows from the window of values that the largest move spans, so once a window
// recurs, all that follows it recurs too. Brent's method finds such a window without keeping the
// past: mark one, look for it among the next `reach`, and if it is not there move the mark and
// double the reach. The nearest recurrence gives the least period. Two fresh streams, a period
// apart, then show the last pile at which they differ.

#include "games/take/search/period_search.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <optional>
#include <utility>

namespace parlour::take {
namespace {

constexpr int64_t usual_stretch = int64_t{1} << 15;

// Where `wanted` first lies in `values`. memmem takes linear time however repetitive they are.
template <class Number>
std::optional<int64_t> position_of(const std::vector<Number>& wanted,
                                   std::span<const Number> values) {
  const auto* bytes = reinterpret_cast<const char*>(values.data());
  for (size_t from = 0;;) {
    const void* found = memmem(bytes + from, values.size_bytes() - from, wanted.data(),
                               wanted.size() * sizeof(Number));
    if (found == nullptr) return std::nullopt;
    const auto offset = static_cast<size_t>(static_cast<const char*>(found) - bytes);
    if (offset % sizeof(Number) == 0) return offset / sizeof(Number);
    from = offset + 1;
  }
}

template <class Stream>
class Search {
 public:
  Search(const Moves& moves, Sequence sequence, int64_t max_piles, const Poll& poll)
      : moves_(moves),
        sequence_(sequence),
        max_piles_(max_piles),
        poll_([&poll](double) { poll(unknown_share); }) {}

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
        if (const auto found = position_of(mark, std::span(std::as_const(recent)).subspan(1))) {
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

Periodicity search_period(const Moves& moves, Sequence sequence, int64_t max_piles,
                          const Poll& poll) {
  if (sequence == Sequence::grundy) {
    return Search<GrundyStream>(moves, sequence, max_piles, poll).run();
  }
  return Search<WinsStream>(moves, sequence, max_piles, poll).run();
}

double typical_piles(SetSizes sizes) {
  const auto largest = static_cast<double>(sizes.largest_move);
  return largest * (sizes.move_count <= 2 ? 4 : std::clamp(std::sqrt(largest), 4.0, 100.0));
}

double search_memory(int64_t largest_move, Sequence sequence) {
  const double numbers = 5 * static_cast<double>(largest_move) + 2 * usual_stretch;
  return sequence == Sequence::grundy ? 2 * numbers : numbers;
}

}  // namespace parlour::take
