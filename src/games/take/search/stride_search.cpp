// Long periods of who wins, eight piles at a time.
//
// The state at a pile has a bit for it and for each later pile that is already known to win. Its
// lowest byte decides which of the next eight piles lose, and so which bits they add. A stride over
// eight piles is therefore a shift and one look in a table, whatever the moves are.
//
// The states repeat with the period of the values. A stride sees only every eighth, so a milestone
// marks the states of eight piles in a row, and one of them is met a period later. Milestones are
// a quarter further out each time, and all are kept. So the search ends soon after preperiod +
// period, and the preperiod lies just before the milestone that was met.
//
// Gain over window_search: 3.5 times for {5, 41, 58, 94, 99} to 2e8 piles, and 7 times for the
// census of symmetric five-move sets at 70.

#include "games/take/search/stride_search.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <bitset>
#include <map>
#include <utility>

#include "core/resumable.hpp"

namespace parlour::take {
namespace {

template <size_t words>
class StrideSearch {
 public:
  StrideSearch(const Moves& moves, Convention convention, const Poll& poll)
      : window_(moves.back()), pacer_(poll) {
    for (const int64_t move : moves) set_bit(moves_, move - 1);
    for (int64_t pile = 0; convention == Convention::misere && pile < moves[0]; ++pile) {
      set_bit(start_, pile);
    }
    fill_tables();
    std::ranges::transform(added_, first_added_.begin(), [](const Bits& bits) { return bits[0]; });
  }

  Periodicity run(const PieceKey& key, int64_t max_piles) {
    const Resumable work(pacer_.watched(), key, [&](State& state) {
      state(place_, milestones_, met_, trailing_, leading_, preperiod_);
    });
    const std::vector<Place> loaded = std::exchange(milestones_, {});
    for (const Place& milestone : loaded) add_milestone(milestone);
    if (!work.was_loaded()) {
      place_ = {0, start_};
      add_milestone(place_);
    }
    // States repeat from at most a window after the values do.
    const int64_t last_pile = max_piles + window_ + gap_after(max_piles + window_) + stride;
    while (met_.period == 0) {
      const int64_t latest = milestones_.back().pile;
      const int64_t end = std::min(latest + gap_after(latest), last_pile + 1);
      if (place_.pile > last_pile) return {};
      if (place_.pile >= end) {
        add_milestone(place_);
        continue;
      }
      seek(std::min(end, place_.pile + piles_between_safe_points));
      work.safe_point();
    }
    find_preperiod(work);
    return Periodicity{preperiod_, met_.period}.within(max_piles);
  }

 private:
  using Bits = std::array<uint64_t, words>;
  struct Place {
    int64_t pile;
    Bits state;
  };
  struct Mark {
    size_t milestone;
    int64_t offset;  // in piles beyond it
  };

  struct Meeting {
    size_t milestone = 0;
    int64_t period = 0;  // until one is met
  };

  static constexpr int64_t stride = 8;
  static constexpr int64_t piles_between_safe_points = int64_t{1} << 24;
  static constexpr int64_t least_gap = 4 * 64 * std::max<int64_t>(words, 4);
  static constexpr int filter_bits = 16;

  static int64_t gap_after(int64_t pile) { return std::max(least_gap, pile / 4 / stride * stride); }

  static void set_bit(Bits& state, int64_t bit) { state[bit / 64] |= uint64_t{1} << (bit % 64); }

  // For a shift of 1 to 63.
  static Bits shifted_with(const Bits& state, int shift, const Bits& added) {
    Bits result;
    for (size_t word = 0; word < words; ++word) {
      const uint64_t carried = word + 1 < words ? state[word + 1] << (64 - shift) : 0;
      result[word] = state[word] >> shift | carried | added[word];
    }
    return result;
  }

  static size_t hash_of(const Bits& state) {
    uint64_t sum = 0;
    for (const uint64_t word : state) sum = (sum + word) * 0x9E3779B97F4A7C15;
    return sum >> (64 - filter_bits);
  }

  static uint8_t low_byte(const Bits& state) { return static_cast<uint8_t>(state[0]); }

  Bits after_piles(Bits state, int64_t piles) const {
    for (; piles > 0; --piles) state = shifted_with(state, 1, state[0] % 2 == 0 ? moves_ : Bits{});
    return state;
  }

  Bits after_stride(const Bits& state) const {
    Bits added = added_[low_byte(state)];
    if constexpr (words == 2) added[0] = first_added_[low_byte(state)];
    return shifted_with(state, stride, added);
  }

  // A byte's first losing pile sets more of its bits, and the greater byte is done already.
  void fill_tables() {
    std::array<Bits, stride> added_by_pile;
    added_by_pile.back() = moves_;
    for (int pile = 0; pile + 1 < stride; ++pile) {
      added_by_pile[pile] = shifted_with(moves_, stride - 1 - pile, {});
    }
    for (int byte = 254; byte >= 0; --byte) {
      const int loser = std::countr_one(static_cast<uint8_t>(byte));
      const auto rest = static_cast<uint8_t>(byte | (moves_[0] << 1 | 1) << loser);
      losers_[byte] = static_cast<uint8_t>(losers_[rest] | 1 << loser);
      for (size_t word = 0; word < words; ++word) {
        added_[byte][word] = added_[rest][word] | added_by_pile[loser][word];
      }
    }
  }

  // Of equal states the later mark stays, which gives the nearer recurrence.
  void add_milestone(const Place& place) {
    Bits state = place.state;
    for (int64_t offset = 0; offset < stride; ++offset) {
      marks_[state] = {milestones_.size(), offset};
      filter_[hash_of(state)] = true;
      state = after_piles(state, 1);
    }
    milestones_.push_back(place);
  }

  // Moves place_ up to `end`, unless it meets a mark on the way.
  // Inlined, a state of eight words no longer stays in registers.
  [[gnu::noinline]] void seek(int64_t end) {
    Bits state = place_.state;
    int64_t pile = place_.pile;
    while (pile < end) {
      const int64_t first = pile;
      const int64_t next_poll = std::min(end, pile + Pacer::usual_stride);
      Bits before;
      do {
        before = state;
        state = after_stride(state);
        pile += stride;
        if (filter_[hash_of(state)]) [[unlikely]] {
          break;
        }
      } while (pile < next_poll);
      if (const auto mark = marks_.find(state); mark != marks_.end()) {
        const auto [index, offset] = mark->second;
        // A milestone that is only partly in the cycle could be met after several periods.
        if (after_piles(before, stride - offset) == milestones_[index].state) {
          return meet({index, pile - offset - milestones_[index].pile});
        }
      }
      pacer_.step(pile - first);
    }
    place_ = {pile, state};
  }

  // The milestone before the one that was met is not in the cycle, so some value in the window
  // before that does not repeat.
  void meet(Meeting meeting) {
    met_ = meeting;
    trailing_ = milestones_[met_.milestone < 2 ? 0 : met_.milestone - 2];
    const int64_t ahead = trailing_.pile + met_.period;
    leading_ = *(std::ranges::upper_bound(milestones_, ahead, {}, &Place::pile) - 1);
  }

  void find_preperiod(const Resumable& work) {
    for (const int64_t ahead = trailing_.pile + met_.period; leading_.pile < ahead;
         work.safe_point()) {
      Place leading = leading_;
      const int64_t end = std::min(ahead, leading.pile + piles_between_safe_points);
      for (; leading.pile + stride <= end; leading.pile += stride)
        leading.state = after_stride(leading.state);
      pacer_.step(end - leading_.pile);
      leading_ = {end, after_piles(leading.state, end - leading.pile)};
    }
    for (const int64_t last = milestones_[met_.milestone].pile; trailing_.pile < last;
         work.safe_point())
      compare_up_to(std::min(last, trailing_.pile + piles_between_safe_points));
  }

  void compare_up_to(int64_t end) {
    Bits trailing = trailing_.state;
    Bits leading = leading_.state;
    int64_t pile = trailing_.pile;
    for (; pile < end; pile += stride) {
      const unsigned differing = losers_[low_byte(trailing)] ^ losers_[low_byte(leading)];
      if (differing != 0) preperiod_ = pile + static_cast<int64_t>(std::bit_width(differing));
      trailing = after_stride(trailing);
      leading = after_stride(leading);
    }
    pacer_.step(pile - trailing_.pile);
    trailing_ = {pile, trailing};
    leading_ = {pile + met_.period, leading};
  }

  int64_t window_;
  Pacer pacer_;
  Bits moves_{};
  Bits start_{};
  std::array<Bits, 256> added_{};  // by the low byte: the bits that a stride adds
  std::array<uint64_t, 256>
      first_added_{};                  // their first words, whose addresses are quicker to find
  std::array<uint8_t, 256> losers_{};  // and which of its piles lose
  Place place_{};
  Meeting met_;
  Place trailing_{};
  Place leading_{};
  int64_t preperiod_ = 0;
  std::vector<Place> milestones_;
  std::map<Bits, Mark> marks_;
  std::bitset<size_t{1} << filter_bits> filter_;  // the hashes of the marks
};

}  // namespace

Periodicity search_in_strides(const Moves& moves, Convention convention, int64_t max_piles,
                              const Poll& poll) {
  const auto search = [&]<size_t words>() {
    return StrideSearch<words>(moves, convention, poll)
        .run({"strides", {static_cast<int64_t>(convention), max_piles}, moves}, max_piles);
  };
  if (moves.back() <= 64) return search.operator()<1>();
  if (moves.back() <= 128) return search.operator()<2>();
  if (moves.back() <= 256) return search.operator()<4>();
  return moves.back() <= 512 ? search.operator()<8>() : search.operator()<16>();
}

}  // namespace parlour::take
