// Periods of who wins, for a set of moves in each lane.
//
// Few piles lose, so a lane jumps from one losing pile to the next. Its state is a word whose bit k
// says that the pile k + 1 further on has a move to a losing pile. The lowest clear bit is the next
// losing pile; shifting the word that far and setting the moves' bits is the whole step.
//
// Seeking: Brent's method, in rounds of doubling length, counts the steps after which the state
// recurs. Between rounds the sets are regrouped, so that lanes stay full and alike in length.
// Measuring: a leader takes that many steps from the start, and a trailer then sets out too. The
// last jump in which they differ gives the preperiod, and the distance between them the period.
//
// A further move matters exactly if it leads from one losing pile to another, so the leader also
// collects the distances between losing piles. Misere play is normal play begun at the least move.
//
// Moves above 51 make the state two words. A jump must still be found within the low one, so a set
// with 51 winning piles in a row is given up.

#include <algorithm>
#include <array>

#include "games/take/search/lanes.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "games/take/search/wins_lanes.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace parlour::take::HWY_NAMESPACE {
namespace {
namespace hn = hwy::HWY_NAMESPACE;

// A step is one long chain of dependent instructions, so this many vectors take theirs together.
constexpr size_t chains = 4;
#define PARLOUR_EACH_CHAIN(i) HWY_UNROLL(4) for (size_t i = 0; (i) < chains; ++(i))

constexpr int warm_up_steps = 8;
constexpr int first_round_steps = 16;
constexpr int longest_jump = largest_move_in_lanes + 1;

template <class Word, bool wide>
class WinsLanes final : public Lanes {
 public:
  WinsLanes(int64_t window, Convention convention) : window_(window), convention_(convention) {}

  void feed(std::span<const LaneSet> sets, std::vector<Solved>& solved) override {
    Queue& queue = seeking_[0];
    for (const LaneSet& lane_set : sets) {
      queue.entries[queue.size++].set(lane_set, words_of(lane_set));
      if (queue.size == group) seek(0, solved);
    }
  }

  void drain(std::vector<Solved>& solved) override {
    for (int round = 0; round < rounds; ++round) {
      if (seeking_[round].size > 0) seek(round, solved);
      if (measuring_[round].size > 0) measure(round, solved);
    }
  }

 private:
  using D = hn::ScalableTag<Word>;
  using V = hn::Vec<D>;
  static constexpr size_t lanes = hn::MaxLanes(D());
  static constexpr size_t group = chains * lanes;
  static constexpr size_t words = wide ? 2 : 1;
  // The search of one set is as quick as wide lanes once it has a thousand steps to take.
  static constexpr int rounds = wide ? 6 : 11;
  using Column = std::array<Word, group>;
  using Words = std::array<Word, words>;  // the low one first

  struct Bits {
    V word[words];
  };
  struct BitsColumn {
    std::array<Column, words> columns;

    HWY_INLINE Words at(size_t lane) const {
      Words bits;
      for (size_t word = 0; word < words; ++word) bits[word] = columns[word][lane];
      return bits;
    }
    HWY_INLINE void set(size_t lane, Words bits) {
      for (size_t word = 0; word < words; ++word) columns[word][lane] = bits[word];
    }
  };

  static HWY_INLINE Words words_of(const LaneSet& lane_set) {
    Words moves{static_cast<Word>(lane_set.moves)};
    if constexpr (wide) moves[1] = lane_set.high_moves;
    return moves;
  }

  struct Entry {
    LaneSet lane_set;
    Words bits{};  // while seeking, the state; while measuring, the steps in a period

    // Copying a temporary entry instead would stall on reading back its separate stores.
    HWY_INLINE void set(const LaneSet& new_set, Words new_bits) {
      lane_set = new_set;
      bits = new_bits;
    }
  };
  struct Queue {
    std::array<Entry, 2 * group> entries;
    size_t size = 0;

    // Removes up to a group. Spare lanes repeat its last entry.
    std::span<const Entry> pop(BitsColumn& moves, BitsColumn& bits) {
      const size_t count = std::min(size, group);
      size -= count;
      for (size_t lane = 0; lane < group; ++lane) {
        const Entry& entry = entries[size + std::min(lane, count - 1)];
        moves.set(lane, words_of(entry.lane_set));
        bits.set(lane, entry.bits);
      }
      return {&entries[size], count};
    }
  };

  static HWY_INLINE V load(const Column& column, size_t chain) {
    return hn::LoadU(D(), &column[chain * lanes]);
  }
  static HWY_INLINE void store(V values, Column& column, size_t chain) {
    hn::StoreU(values, D(), &column[chain * lanes]);
  }
  static HWY_INLINE Bits load(const BitsColumn& column, size_t chain) {
    Bits bits;
    for (size_t word = 0; word < words; ++word) bits.word[word] = load(column.columns[word], chain);
    return bits;
  }
  static HWY_INLINE void store(const Bits& bits, BitsColumn& column, size_t chain) {
    for (size_t word = 0; word < words; ++word) store(bits.word[word], column.columns[word], chain);
  }
  static HWY_INLINE hn::Mask<D> same(const Bits& a, const Bits& b) {
    if constexpr (wide) return hn::And(a.word[0] == b.word[0], a.word[1] == b.word[1]);
    return a.word[0] == b.word[0];
  }
  static HWY_INLINE V all(int64_t value) { return hn::Set(D(), static_cast<Word>(value)); }

  // These three are for numbers below 2^31, and use the forms that every target does in one step.
  static HWY_INLINE V lesser(V a, V b) {
    const hn::Repartition<int32_t, D> halves;
    return hn::BitCast(D(), hn::Min(hn::BitCast(halves, a), hn::BitCast(halves, b)));
  }
  static HWY_INLINE V greater(V a, V b) {
    const hn::Repartition<int32_t, D> halves;
    return hn::BitCast(D(), hn::Max(hn::BitCast(halves, a), hn::BitCast(halves, b)));
  }
  static HWY_INLINE hn::Mask<D> below(V a, V b) {
    const hn::RebindToSigned<D> with_sign;
    return hn::RebindMask(D(), hn::Lt(hn::BitCast(with_sign, a), hn::BitCast(with_sign, b)));
  }

  // One more than the position of the lowest clear bit, read from a floating-point exponent.
  static HWY_INLINE V first_clear(V word) {
    const hn::RebindToFloat<D> reals;
    const V bit = hn::AndNot(word, hn::Add(word, all(1)));
    if constexpr (sizeof(Word) == 4) {
      const auto real = hn::ConvertTo(reals, hn::BitCast(hn::RebindToSigned<D>(), bit));
      return hn::Sub(hn::ShiftRight<23>(hn::BitCast(D(), real)), all(126));
    } else {
      // AVX2 cannot convert 64-bit integers, but 2^52 holds a smaller one in its mantissa.
      const auto offset = hn::Set(reals, 0x1p52);
      const auto real = hn::Sub(hn::Or(hn::BitCast(reals, bit), offset), offset);
      return hn::Sub(hn::ShiftRight<52>(hn::BitCast(D(), real)), all(1022));
    }
  }

  // A jump of 0 changes nothing.
  static HWY_INLINE Bits after_jump(const Bits& state, V jump, const Bits& moves) {
    Bits after;
    for (size_t word = 0; word < words; ++word) {
      after.word[word] = hn::Or(state.word[word] >> jump, moves.word[word]);
    }
    if constexpr (wide) {
      const V carried = hn::ShiftLeft<1>(state.word[1]) << hn::Sub(all(63), jump);
      after.word[0] = hn::Or(after.word[0], carried);
    }
    return after;
  }

  struct Leader {
    Bits state;
    V passed;     // one more than its pile
    V losers;     // bit k: the pile k below the present one loses
    V distances;  // every `losers` so far

    HWY_INLINE void jump_by(V jump, const Bits& moves) {
      state = after_jump(state, jump, moves);
      passed = hn::Add(passed, jump);
      losers = hn::Or(losers << jump, all(1));
      distances = hn::Or(distances, losers);
    }
  };

  void seek(int round, std::vector<Solved>& solved) {
    BitsColumn moves, states;
    Column steps_left, greatest_jumps;
    const std::span<const Entry> entries = seeking_[round].pop(moves, states);
    const int steps = first_round_steps << round;

    Bits state[chains];
    V left[chains], greatest_jump[chains];
    const auto step = [&](size_t i) HWY_ATTR {
      const V low = state[i].word[0];
      const V jump =
          first_clear(wide ? hn::AndNot(all(int64_t{1} << (longest_jump - 1)), low) : low);
      if constexpr (wide) greatest_jump[i] = greater(greatest_jump[i], jump);
      state[i] = after_jump(state[i], jump, load(moves, i));
    };
    PARLOUR_EACH_CHAIN(i) {
      state[i] = load(states, i);
      greatest_jump[i] = all(0);
    }
    for (int taken = 0; round == 0 && taken < warm_up_steps; ++taken) {
      PARLOUR_EACH_CHAIN(i) step(i);
    }
    PARLOUR_EACH_CHAIN(i) {
      store(state[i], states, i);
      left[i] = all(0);
    }
    for (int to_go = steps; to_go > 0; --to_go) {
      PARLOUR_EACH_CHAIN(i) {
        step(i);
        left[i] = greater(left[i], hn::IfThenElseZero(same(state[i], load(states, i)), all(to_go)));
      }
    }
    PARLOUR_EACH_CHAIN(i) {
      store(state[i], states, i);
      store(left[i], steps_left, i);
      store(greatest_jump[i], greatest_jumps, i);
    }

    // Each entry is written to both queues and kept by one, since no branch could be predicted.
    Queue& found = measuring_[round];
    Queue& open = seeking_[round + 1];
    size_t found_size = found.size;
    size_t open_size = open.size;
    for (size_t lane = 0; lane < entries.size(); ++lane) {
      if (wide && greatest_jumps[lane] == longest_jump) {
        solved.push_back(given_up(entries[lane].lane_set));
        continue;
      }
      const size_t recurred = steps_left[lane] != 0 ? 1 : 0;
      found.entries[found_size].set(entries[lane].lane_set, {steps + 1 - steps_left[lane]});
      open.entries[open_size].set(entries[lane].lane_set, states.at(lane));
      found_size += recurred;
      open_size += 1 - recurred;
    }
    found.size = found_size;
    open.size = open_size;

    if (found.size >= group) measure(round, solved);
    if (round + 1 == rounds) {
      while (open.size > 0) solved.push_back(given_up(open.entries[--open.size].lane_set));
    }
    if (open.size >= group) seek(round + 1, solved);
  }

  void measure(int round, std::vector<Solved>& solved) {
    BitsColumn moves, bits;
    Column periods, preperiods, distances;
    const std::span<const Entry> entries = measuring_[round].pop(moves, bits);
    const Column& steps = bits.columns[0];
    const bool misere = convention_ == Convention::misere;

    Leader leader[chains];
    V passed[chains];  // by the trailer
    PARLOUR_EACH_CHAIN(i) {
      passed[i] = misere ? hn::Add(first_clear(hn::Not(load(moves, i).word[0])), all(1)) : all(1);
      leader[i] = {load(moves, i), passed[i], all(1), all(0)};
    }
    for (int64_t taken = 0, most = std::ranges::max(steps); taken < most; ++taken) {
      PARLOUR_EACH_CHAIN(i) {
        const V jump = hn::IfThenElseZero(below(all(taken), load(steps, i)),
                                          first_clear(leader[i].state.word[0]));
        leader[i].jump_by(jump, load(moves, i));
      }
    }

    // The trailer's piles preperiod..passed-1 agree with the leader's last ones.
    Bits trailer[chains];
    V preperiod[chains];
    PARLOUR_EACH_CHAIN(i) {
      trailer[i] = load(moves, i);
      const V last_jump = first_clear(hn::Not(hn::ShiftRight<1>(leader[i].losers)));
      preperiod[i] = hn::Sub(passed[i], lesser(passed[i], last_jump));
    }
    for (V least_agreed = all(0); !hn::AllFalse(D(), below(least_agreed, all(window_)));) {
      least_agreed = all(window_);
      PARLOUR_EACH_CHAIN(i) {
        const V behind = first_clear(trailer[i].word[0]);
        const V ahead = first_clear(leader[i].state.word[0]);
        trailer[i] = after_jump(trailer[i], behind, load(moves, i));
        leader[i].jump_by(ahead, load(moves, i));
        passed[i] = hn::Add(passed[i], behind);
        preperiod[i] = hn::IfThenElse(behind == ahead, preperiod[i],
                                      hn::Sub(passed[i], lesser(behind, ahead)));
        least_agreed = lesser(least_agreed, hn::Sub(passed[i], preperiod[i]));
      }
    }
    PARLOUR_EACH_CHAIN(i) {
      store(preperiod[i], preperiods, i);
      store(hn::Sub(leader[i].passed, passed[i]), periods, i);
      store(hn::ShiftRight<1>(leader[i].distances), distances, i);
    }

    for (size_t lane = 0; lane < entries.size(); ++lane) {
      const LaneSet& lane_set = entries[lane].lane_set;
      // Under misere play a new least move would shift the whole sequence.
      const MoveBits below_least = misere ? (lane_set.moves - 1) & ~lane_set.moves : 0;
      Solved& result = solved.emplace_back();
      result.lane_set = lane_set;
      result.periodicity.preperiod = static_cast<int64_t>(preperiods[lane]);
      result.periodicity.period = static_cast<int64_t>(periods[lane]);
      result.mattering = lane_set.optional & (distances[lane] | below_least);
    }
  }

  int64_t window_;
  Convention convention_;
  std::array<Queue, rounds + 1> seeking_;
  std::array<Queue, rounds> measuring_;
};

#undef PARLOUR_EACH_CHAIN

}  // namespace

std::unique_ptr<Lanes> new_wins_lanes(int64_t window, Convention convention) {
  // A jump may be one longer than the window, and must stay below the word's width.
  if (window <= 30) return std::make_unique<WinsLanes<uint32_t, false>>(window, convention);
  if (window <= largest_move_in_lanes) {
    return std::make_unique<WinsLanes<uint64_t, false>>(window, convention);
  }
  return std::make_unique<WinsLanes<uint64_t, true>>(window, convention);
}

}  // namespace parlour::take::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace parlour::take {
HWY_EXPORT(new_wins_lanes);

std::unique_ptr<Lanes> make_wins_lanes(int64_t window, Convention convention) {
  return HWY_DYNAMIC_DISPATCH(new_wins_lanes)(window, convention);
}

}  // namespace parlour::take
#endif
