// Long periods of who wins, eight piles at a time.
//
// The state at a pile has a bit for it and for each later pile that is already known to win. Its
// lowest byte decides which of the next eight piles lose, and so which bits they add. A stride over
// eight piles is therefore a shift and one look in a table, whatever the moves are.
//
// The states repeat with the period of the values. A stride sees only every eighth, so a checkpoint
// marks the states of eight piles in a row, and one of them is met a period later. Checkpoints are
// a quarter further out each time, and all are kept. So the search ends soon after preperiod +
// period, and the preperiod lies just before the checkpoint that was met.
//
// Gain over window_search: 3.5 times for {5, 41, 58, 94, 99} to 2e8 piles, and 7 times for the
// census of symmetric five-move sets at 70.

#include "games/take/search/stride_search.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <bitset>
#include <map>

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
  }

  Periodicity run(int64_t max_piles) {
    // States repeat from at most a window after the values do.
    const int64_t last_pile = max_piles + window_ + gap_after(max_piles + window_) + stride;
    Place place{0, start_};
    while (place.pile <= last_pile) {
      add_checkpoint(place);
      const int64_t end = std::min(place.pile + gap_after(place.pile), last_pile + 1);
      if (const Periodicity found = seek(place, end); found.decided()) {
        return found.within(max_piles);
      }
    }
    return {};
  }

 private:
  using State = std::array<uint64_t, words>;
  struct Place {
    int64_t pile;
    State state;
  };
  struct Mark {
    size_t checkpoint;
    int64_t offset;  // in piles beyond it
  };

  static constexpr int64_t stride = 8;
  static constexpr int64_t least_gap = 4 * 64 * std::max<int64_t>(words, 4);
  static constexpr int filter_bits = 16;

  static int64_t gap_after(int64_t pile) { return std::max(least_gap, pile / 4 / stride * stride); }

  static void set_bit(State& state, int64_t bit) { state[bit / 64] |= uint64_t{1} << (bit % 64); }

  // For a shift of 1 to 63.
  static State shifted_with(const State& state, int shift, const State& added) {
    State result;
    for (size_t word = 0; word < words; ++word) {
      const uint64_t carried = word + 1 < words ? state[word + 1] << (64 - shift) : 0;
      result[word] = state[word] >> shift | carried | added[word];
    }
    return result;
  }

  static size_t hash_of(const State& state) {
    uint64_t sum = 0;
    for (const uint64_t word : state) sum = (sum + word) * 0x9E3779B97F4A7C15;
    return sum >> (64 - filter_bits);
  }

  static uint8_t low_byte(const State& state) { return static_cast<uint8_t>(state[0]); }

  State after_piles(State state, int64_t piles) const {
    for (; piles > 0; --piles) state = shifted_with(state, 1, state[0] % 2 == 0 ? moves_ : State{});
    return state;
  }

  State after_stride(const State& state) const {
    return shifted_with(state, stride, added_[low_byte(state)]);
  }

  // A byte's first losing pile sets more of its bits, and the greater byte is done already.
  void fill_tables() {
    std::array<State, stride> added_by_pile;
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
  void add_checkpoint(const Place& place) {
    State state = place.state;
    for (int64_t offset = 0; offset < stride; ++offset) {
      marks_[state] = {checkpoints_.size(), offset};
      filter_[hash_of(state)] = true;
      state = after_piles(state, 1);
    }
    checkpoints_.push_back(place);
  }

  // Moves `place` up to `end`, unless it meets a mark on the way.
  // Inlined, a state of eight words no longer stays in registers.
  [[gnu::noinline]] Periodicity seek(Place& place, int64_t end) {
    State state = place.state;
    int64_t pile = place.pile;
    while (pile < end) {
      const int64_t first = pile;
      const int64_t next_poll = std::min(end, pile + Pacer::usual_stride);
      State before;
      do {
        before = state;
        state = after_stride(state);
        pile += stride;
      } while (pile < next_poll && !filter_[hash_of(state)]);
      if (const auto mark = marks_.find(state); mark != marks_.end()) {
        const auto [index, offset] = mark->second;
        // A checkpoint that is only partly in the cycle could be met after several periods.
        if (after_piles(before, stride - offset) == checkpoints_[index].state) {
          const int64_t period = pile - offset - checkpoints_[index].pile;
          return {preperiod_before(index, period), period};
        }
      }
      pacer_.step(pile - first);
    }
    place = {pile, state};
    return {};
  }

  State state_at(int64_t pile) {
    Place place = *(std::ranges::upper_bound(checkpoints_, pile, {}, &Place::pile) - 1);
    for (; place.pile + stride <= pile; place.pile += stride) {
      place.state = after_stride(place.state);
      pacer_.step(stride);
    }
    return after_piles(place.state, pile - place.pile);
  }

  // The checkpoint before the one that was met is not in the cycle, so some value in the window
  // before that does not repeat.
  int64_t preperiod_before(size_t checkpoint, int64_t period) {
    int64_t pile = checkpoints_[checkpoint < 2 ? 0 : checkpoint - 2].pile;
    int64_t preperiod = 0;
    State trailing = state_at(pile);
    State leading = state_at(pile + period);
    for (; pile < checkpoints_[checkpoint].pile; pile += stride) {
      const unsigned differing = losers_[low_byte(trailing)] ^ losers_[low_byte(leading)];
      if (differing != 0) preperiod = pile + static_cast<int64_t>(std::bit_width(differing));
      trailing = after_stride(trailing);
      leading = after_stride(leading);
      pacer_.step(stride);
    }
    return preperiod;
  }

  int64_t window_;
  Pacer pacer_;
  State moves_{};
  State start_{};
  std::array<State, 256> added_{};     // by the low byte: the bits that a stride adds
  std::array<uint8_t, 256> losers_{};  // and which of its piles lose
  std::vector<Place> checkpoints_;
  std::map<State, Mark> marks_;
  std::bitset<size_t{1} << filter_bits> filter_;  // the hashes of the marks
};

}  // namespace

Periodicity search_in_strides(const Moves& moves, Convention convention, int64_t max_piles,
                              const Poll& poll) {
  if (moves.back() <= 64) return StrideSearch<1>(moves, convention, poll).run(max_piles);
  if (moves.back() <= 128) return StrideSearch<2>(moves, convention, poll).run(max_piles);
  if (moves.back() <= 256) return StrideSearch<4>(moves, convention, poll).run(max_piles);
  if (moves.back() <= 512) return StrideSearch<8>(moves, convention, poll).run(max_piles);
  return StrideSearch<16>(moves, convention, poll).run(max_piles);
}

}  // namespace parlour::take
