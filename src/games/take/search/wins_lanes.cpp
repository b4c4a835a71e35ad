// Periods of who wins, for a set of moves in each lane.
//
// Few piles lose, so a lane jumps from one losing pile to the next. Its state is a word whose bit k
// says that the pile k + 1 further on has a move to a losing pile. The lowest clear bit is the next
// losing pile; shifting the word that far and setting the moves' bits is the whole step.
//
// A group of sets takes some steps, and records each losing pile with the window of values that
// ends there. The nearest window that equals the last gives the period. Bisection then finds the
// first window that recurs, and the one before it holds the last value that does not. Unfinished
// sets go on to twice as many steps, at once if they are most of the group, and else afresh in a
// new group.
//
// A further move matters exactly if it leads from one losing pile to another, which the windows
// show too. Misere play is normal play begun at the least move.
//
// Moves above 51 make the state two words. A jump must still be found within the low one, so a
// longer one takes several steps, of which only the last lands on a losing pile.
//
// Gain of the second word over searching one by one: 26% for all three-move sets to 128.

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <utility>

#include "games/take/search/lanes.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "games/take/search/wins_lanes.cpp"
#include <hwy/aligned_allocator.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace parlour::take::HWY_NAMESPACE {
namespace {
namespace hn = hwy::HWY_NAMESPACE;

// A step is one long chain of dependent instructions, so this many vectors take theirs together.
constexpr size_t chains = 4;
#define PARLOUR_EACH_CHAIN(i) HWY_UNROLL(4) for (size_t i = 0; (i) < chains; ++(i))

// The step at which a move first matters is told apart for the steps of the first round.
constexpr int time_bits = 5;
constexpr size_t first_round_steps = size_t{1} << time_bits;
constexpr int longest_jump = largest_move_in_lanes + 1;

template <class Word, bool wide>
class WinsLanes final : public Lanes {
 public:
  WinsLanes(int64_t window, Convention convention)
      : present_bit_(words * word_bits - 1 - window), misere_(convention == Convention::misere) {}

  void feed(std::span<const LaneSet> sets, LaneResults& results) override {
    Queue& queue = queues_[0];
    while (!sets.empty()) {
      const size_t count = std::min(sets.size(), group - queue.size);
      std::copy_n(sets.begin(), count, &queue.sets[queue.size]);
      queue.size += count;
      sets = sets.subspan(count);
      if (queue.size == group) solve_group(0, results);
    }
  }

  void drain(LaneResults& results) override {
    for (int round = 0; round < rounds; ++round) {
      if (queues_[round].size > 0) solve_group(round, results);
    }
  }

 private:
  using D = hn::ScalableTag<Word>;
  using V = hn::Vec<D>;
  static constexpr size_t lanes = hn::MaxLanes(D());
  static constexpr size_t group = chains * lanes;
  static constexpr size_t words = wide ? 2 : 1;
  static constexpr int64_t word_bits = 8 * sizeof(Word);
  // With more steps than these rounds take, the search of one set is as quick.
  static constexpr int rounds = 8;
  using Column = Word[group];
  using BitsColumn = Word[words * group];  // the low word first
  // A step's record is a column for each word of the window, and then one for the pile. In a
  // window, bit present_bit_ + k says that the pile k below loses, so that piles beyond it fall off
  // the top.
  static constexpr size_t to_pile = words * group;
  static constexpr size_t step_words = to_pile + group;
  using LaneMask = uint64_t;
  static_assert(group <= 64);

  struct Bits {
    V word[words];
  };
  struct Queue {
    std::array<LaneSet, 2 * group> sets;
    size_t size = 0;
  };

  static HWY_INLINE V load(const Word* column, size_t chain) {
    return hn::Load(D(), column + chain * lanes);
  }
  static HWY_INLINE void store(V values, Word* column, size_t chain) {
    hn::Store(values, D(), column + chain * lanes);
  }
  static HWY_INLINE Bits load_bits(const Word* columns, size_t chain) {
    Bits bits;
    for (size_t word = 0; word < words; ++word) {
      bits.word[word] = load(columns + word * group, chain);
    }
    return bits;
  }
  static HWY_INLINE void store_bits(const Bits& bits, Word* columns, size_t chain) {
    for (size_t word = 0; word < words; ++word) {
      store(bits.word[word], columns + word * group, chain);
    }
  }
  HWY_INLINE Word* record_of(size_t step) const { return &record_[step * step_words]; }

  static HWY_INLINE hn::Mask<D> same(const Bits& a, const Bits& b) {
    if constexpr (wide) return hn::And(a.word[0] == b.word[0], a.word[1] == b.word[1]);
    return a.word[0] == b.word[0];
  }
  static HWY_INLINE V all(int64_t value) { return hn::Set(D(), static_cast<Word>(value)); }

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

  // Both shift by `jump` and then set the bits of `added`.
  static HWY_INLINE Bits shifted_down(const Bits& bits, V jump, const Bits& added) {
    Bits after;
    for (size_t word = 0; word < words; ++word) {
      after.word[word] = hn::Or(bits.word[word] >> jump, added.word[word]);
    }
    if constexpr (wide) {
      after.word[0] = hn::Or(after.word[0], bits.word[1] << hn::Sub(all(64), jump));
    }
    return after;
  }
  static HWY_INLINE Bits shifted_up(const Bits& bits, V jump, const Bits& added) {
    Bits after;
    for (size_t word = 0; word < words; ++word) {
      after.word[word] = hn::Or(bits.word[word] << jump, added.word[word]);
    }
    if constexpr (wide) {
      after.word[1] = hn::Or(after.word[1], bits.word[0] >> hn::Sub(all(64), jump));
    }
    return after;
  }

  // The window of pile 0.
  HWY_INLINE Bits lone_loser() const {
    Bits bits;
    for (size_t word = 0; word < words; ++word) bits.word[word] = all(0);
    bits.word[wide && present_bit_ >= word_bits ? words - 1 : 0] =
        hn::Set(D(), Word{1} << present_bit_ % word_bits);
    return bits;
  }

  // Spare lanes repeat the last set.
  void start(std::span<const LaneSet> sets) {
    for (size_t lane = 0; lane < group; ++lane) {
      const LaneSet& lane_set = sets[std::min(lane, sets.size() - 1)];
      moves_[lane] = static_cast<Word>(lane_set.moves);
      optional_[lane] = static_cast<Word>(lane_set.optional);
      if constexpr (wide) moves_[group + lane] = lane_set.high_moves;
    }
    PARLOUR_EACH_CHAIN(i) {
      store_bits(load_bits(moves_, i), states_, i);
      store_bits(lone_loser(), record_of(0), i);
      store(misere_ ? first_clear(hn::Not(load(moves_, i))) : all(0), record_of(0) + to_pile, i);
    }
  }

  void take_steps(size_t taken, size_t last) {
    const Bits present = lone_loser();
    Bits state[chains], losers[chains];
    V pile[chains];
    PARLOUR_EACH_CHAIN(i) {
      state[i] = load_bits(states_, i);
      losers[i] = load_bits(record_of(taken), i);
      pile[i] = load(record_of(taken) + to_pile, i);
    }
    const Word* const end = record_of(last) + step_words;
    for (Word* record = record_of(taken + 1); record != end; record += step_words) {
      PARLOUR_EACH_CHAIN(i) {
        const V low = state[i].word[0];
        const V jump =
            first_clear(wide ? hn::AndNot(all(int64_t{1} << (longest_jump - 1)), low) : low);
        Bits marks = load_bits(moves_, i);
        Bits loser = present;
        if constexpr (wide) {
          const V wins = hn::VecFromMask(D(), hn::TestBit(low, all(1) << hn::Sub(jump, all(1))));
          for (V& word : marks.word) word = hn::AndNot(wins, word);
          for (V& word : loser.word) word = hn::AndNot(wins, word);
        }
        state[i] = shifted_down(state[i], jump, marks);
        losers[i] = shifted_up(losers[i], jump, loser);
        pile[i] = hn::Add(pile[i], jump);
        store_bits(losers[i], record, i);
        store(pile[i], record + to_pile, i);
      }
    }
    PARLOUR_EACH_CHAIN(i) store_bits(state[i], states_, i);
  }

  static HWY_INLINE LaneMask lanes_of(hn::Mask<D> mask, size_t chain) {
    static_assert(std::endian::native == std::endian::little);
    LaneMask bits = 0;
    hn::StoreMaskBits(D(), mask, reinterpret_cast<uint8_t*>(&bits));
    return bits << (chain * lanes);
  }

  // Fills period_steps_, and returns the lanes in which the last window has been seen before.
  LaneMask look_back(size_t last) {
    Bits newest[chains];
    V after_match[chains];
    PARLOUR_EACH_CHAIN(i) {
      newest[i] = load_bits(record_of(last), i);
      after_match[i] = all(0);
    }
    V next = all(1);
    for (size_t step = 0; step < last; ++step, next = hn::Add(next, all(1))) {
      PARLOUR_EACH_CHAIN(i) {
        const auto matches = same(load_bits(record_of(step), i), newest[i]);
        after_match[i] = hn::IfThenElse(matches, next, after_match[i]);
      }
    }
    LaneMask recurred = 0;
    PARLOUR_EACH_CHAIN(i) {
      store(hn::Sub(next, after_match[i]), period_steps_, i);
      recurred |= lanes_of(hn::Not(after_match[i] == all(0)), i);
    }
    return recurred;
  }

  // Fills mattering_ and sooner_. A move's time is the number of steps before its bit first shows.
  // XORing each step's bits so far into one plane, as a Gray code would flip them, counts those.
  void find_mattering(size_t last) {
    const int to_moves = static_cast<int>(present_bit_ + 1);
    for (size_t i = 0; i < chains; ++i) {
      V seen = all(0);
      V planes[time_bits];
      for (V& plane : planes) plane = all(0);
      HWY_UNROLL(32) for (size_t step = 1; step <= first_round_steps; ++step) {
        seen = hn::Or(seen, load(record_of(step), i));
        V& plane = planes[std::min(std::countr_zero(step), time_bits - 1)];
        plane = hn::Xor(plane, seen);
      }
      V binary = all(0);
      for (int bit = time_bits - 1; bit >= 0; --bit) {
        binary = hn::Xor(binary, planes[bit]);
        store(hn::ShiftRightSame(hn::AndNot(binary, seen), to_moves), sooner_[bit], i);
      }
      for (size_t step = first_round_steps + 1; step <= last; ++step) {
        seen = hn::Or(seen, load(record_of(step), i));
      }
      store(hn::And(hn::ShiftRightSame(seen, to_moves), load(optional_, i)), mattering_, i);
    }
  }

  // Read from a floating-point number without its mantissa. 0 if no bit is set.
  static HWY_INLINE V highest_bit(V word) {
    const hn::RebindToFloat<D> reals;
    if constexpr (sizeof(Word) == 4) {
      const hn::RebindToSigned<D> wholes;
      // With the next bit clear, rounding cannot reach the next power of two.
      const V sparse = hn::AndNot(hn::ShiftRight<1>(word), word);
      const auto real = hn::ConvertTo(reals, hn::BitCast(wholes, sparse));
      return hn::BitCast(D(), hn::ConvertTo(wholes, hn::And(real, hn::Set(reals, HUGE_VALF))));
    } else {
      const auto offset = hn::Set(reals, 0x1p52);
      const auto real = hn::Sub(hn::Or(hn::BitCast(reals, word), offset), offset);
      const auto power = hn::And(real, hn::Set(reals, HUGE_VAL));
      return hn::BitCast(D(), hn::Xor(hn::Add(power, offset), offset));
    }
  }

  // Each pass takes one move from every family that has one, since no branch on how many a family
  // has could be predicted.
  void split(std::span<LaneSet> sets, LaneMask finished, size_t last, LaneResults& results) {
    find_mattering(last);
    for (;;) {
      HWY_ALIGN Column firsts;
      LaneMask open = 0;
      PARLOUR_EACH_CHAIN(i) {
        V moves = load(mattering_, i);
        open |= lanes_of(hn::Not(moves == all(0)), i);
        for (int bit = time_bits - 1; bit >= 0; --bit) {
          const V sooner = hn::And(moves, load(sooner_[bit], i));
          moves = hn::IfThenElse(sooner == all(0), moves, sooner);
        }
        const V first = highest_bit(moves);
        store(first, firsts, i);
        store(hn::Xor(load(mattering_, i), first), mattering_, i);
      }
      if ((open & finished) == 0) return;
      for_each_lane(open & finished,
                    [&](size_t lane) { results.split_off(sets[lane], firsts[lane]); });
    }
  }

  // The bits in which a lane's window differs from the one `lag` words later in the record.
  static HWY_INLINE auto differences(const Word* window, size_t lag) {
    const Word low = window[0] ^ window[lag];
    if constexpr (wide) {
      return uint128_t{window[group] ^ window[group + lag]} << 64 | low;
    } else {
      return low;
    }
  }

  static HWY_INLINE int lowest_bit(Word bits) { return std::countr_zero(bits); }
  static HWY_INLINE int lowest_bit(uint128_t bits) {
    const int low = std::countr_zero(static_cast<uint64_t>(bits));
    return low < 64 ? low : 64 + std::countr_zero(static_cast<uint64_t>(bits >> 64));
  }

  // Finds for each lane its last window that does not recur, or else that of pile 0. A probe must
  // wait for the one before it, so several lanes take turns.
  void bisect(LaneMask finished, size_t last) {
    while (finished != 0) {
      std::array<size_t, chains> lane, lag;
      std::array<const Word*, chains> window, recurring;
      PARLOUR_EACH_CHAIN(i) {
        lane[i] = i > 0 && finished == 0 ? lane[0] : std::countr_zero(finished);
        finished &= finished - 1;
        lag[i] = period_steps_[lane[i]] * step_words;
        window[i] = record_of(0) + lane[i];
        recurring[i] = window[i] + last * step_words - lag[i];
      }
      for (size_t stride = last / 2 * step_words; stride >= step_words; stride /= 2) {
        PARLOUR_EACH_CHAIN(i) {
          const Word* const later = std::min(window[i] + stride, recurring[i]);
          window[i] = differences(later, lag[i]) != 0 ? later : window[i];
        }
      }
      PARLOUR_EACH_CHAIN(i) unrepeated_[lane[i]] = window[i];
    }
  }

  HWY_INLINE Periodicity periodicity_of(size_t lane, size_t last) const {
    const size_t lag = period_steps_[lane] * step_words;
    const Word* const window = unrepeated_[lane];
    const int64_t below = lowest_bit(differences(window, lag)) - present_bit_;
    const int64_t preperiod = static_cast<int64_t>(window[to_pile]) - below + 1;
    const Word* const last_pile = record_of(last) + to_pile + lane;
    return {std::max<int64_t>(0, preperiod), static_cast<int64_t>(*last_pile - *(last_pile - lag))};
  }

  // Takes up to a group from the queue of that round.
  void solve_group(int round, LaneResults& results) {
    Queue& queue = queues_[round];
    const size_t count = std::min(queue.size, group);
    queue.size -= count;
    const std::span<LaneSet> sets(&queue.sets[queue.size], count);
    start(sets);

    LaneMask open = ~LaneMask{0} >> (64 - count);
    size_t taken = 0;
    do {
      const size_t last = first_round_steps << round++;
      take_steps(std::exchange(taken, last), last);
      const LaneMask finished = open & look_back(last);
      if constexpr (!wide) split(sets, finished, last, results);
      bisect(finished, last);
      for (LaneMask left = finished; left != 0; left &= left - 1) {
        const int lane = std::countr_zero(left);
        results.add(sets[lane], periodicity_of(lane, last));
      }
      open ^= finished;
    } while (round < rounds && 2 * static_cast<size_t>(std::popcount(open)) > count);

    if (round == rounds) {
      return for_each_lane(open, [&](size_t lane) { results.give_up(sets[lane]); });
    }
    Queue& next = queues_[round];
    for_each_lane(open, [&](size_t lane) { next.sets[next.size++] = sets[lane]; });
    if (next.size >= group) solve_group(round, results);
  }

  template <class Action>
  static void for_each_lane(LaneMask mask, const Action& action) {
    for (; mask != 0; mask &= mask - 1) action(std::countr_zero(mask));
  }

  // Of the group under way.
  alignas(64) BitsColumn moves_{};
  Column optional_{};
  BitsColumn states_{};
  Column period_steps_{};
  Column mattering_{};
  Column sooner_[time_bits]{};  // the moves that have a time, with that bit of it clear
  std::array<const Word*, group> unrepeated_{};
  // Most sets use only its beginning, and the rest is never touched.
  hwy::AlignedFreeUniquePtr<Word[]> record_ =
      hwy::AllocateAligned<Word>(((first_round_steps << (rounds - 1)) + 1) * step_words);

  int64_t present_bit_;
  bool misere_;
  std::array<Queue, rounds> queues_;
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
