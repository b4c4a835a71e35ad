// pick_row (game.hpp) for all the towers of a plane, at any weight and height.
//
// A pick needs multiplication, which is cheap in lanes and dear in planes. So each tower's counts
// of full and half rows are kept in a 16-bit lane. Step j of 16 serves the towers that are bit j of
// the plane's 16-bit lanes, and a transposition can turn the 16 vectors of picks into a plane for
// each binary digit. No value ever leaves its lane, so the vector's width does not matter.
//
// The leading 16 bits of a pick number leave the pick in doubt about once in 65536 / (total weight)
// times. Those picks are made by pick_row itself.

// Highway includes this file once for each target.
#if defined(PARLOUR_JENGA_RANDOM_ROW_PICKER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PARLOUR_JENGA_RANDOM_ROW_PICKER_INL
#undef PARLOUR_JENGA_RANDOM_ROW_PICKER_INL
#else
#define PARLOUR_JENGA_RANDOM_ROW_PICKER_INL
#endif

#include <hwy/highway.h>

#include <array>
#include <bit>
#include <optional>

#include "games/jenga/random/game.hpp"
#include "games/jenga/random/planes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace parlour::jenga::HWY_NAMESPACE {

using ShortLanes = hn::Repartition<uint16_t, Groups>;
using Shorts = hn::Vec<ShortLanes>;
using ShortMask = hn::Mask<ShortLanes>;
inline constexpr ShortLanes shorts;
inline constexpr hn::RebindToSigned<ShortLanes> signed_shorts;
inline constexpr int steps_per_turn = 16;
inline constexpr int towers_per_step = hn::MaxLanes(shorts);

HWY_INLINE Shorts each(int64_t value) { return hn::Set(shorts, static_cast<uint16_t>(value)); }

struct alignas(sizeof(Shorts)) StepShorts {
  uint16_t values[towers_per_step];

  static HWY_INLINE StepShorts of(Shorts lanes) {
    StepShorts stored;
    stored.store(lanes);
    return stored;
  }
  HWY_INLINE Shorts load() const { return hn::Load(shorts, values); }
  HWY_INLINE void store(Shorts lanes) { hn::Store(lanes, shorts, values); }
};

// The leading bits of a plane's pick numbers for one turn.
struct LeadingBits {
  std::array<StepShorts, steps_per_turn> steps;
};

using PickCounters = Counters<steps_per_turn>;

HWY_INLINE void draw_picks(Generators& stored, const PickCounters& counters, LeadingBits& leading) {
  Generators generators = stored;
#pragma GCC unroll 16
  for (int step = 0; step < steps_per_turn; ++step) {
    leading.steps[step].store(hn::BitCast(shorts, generators.next(counters.at[step])));
  }
  stored = generators;
}

// A step's part of a plane.
HWY_INLINE ShortMask mask_of(Plane plane, int step) {
  return hn::TestBit(hn::BitCast(shorts, plane), each(1 << step));
}

// For values below 2^15. AVX2 compares only signed lanes in one instruction.
HWY_INLINE ShortMask is_less(Shorts a, Shorts b) {
  return hn::RebindMask(shorts,
                        hn::Lt(hn::BitCast(signed_shorts, a), hn::BitCast(signed_shorts, b)));
}

HWY_INLINE uint64_t lane_bits(ShortMask mask) {
  uint8_t stored[8] = {};
  hn::StoreMaskBits(shorts, mask, stored);
  uint64_t bits = 0;
  for (size_t byte = 0; byte < hn::MaxLanes(shorts) / 8; ++byte) {
    bits |= uint64_t{stored[byte]} << 8 * byte;
  }
  return bits;
}

// A pick's code is its rank, plus `full_start` (which is above any rank) for a full row.
struct Pick {
  Shorts code;
  ShortMask is_half;
};

struct Guess {
  Shorts rank;
  ShortMask is_half;
  ShortMask in_doubt;
};

// For a full weight of p/q in small numbers: a full row weighs p, and a half row q.
class SmallRatio {
 public:
  // Doubts grow with the total, so q may inflate it only so far.
  static bool suits(const SmallWeights& weights, int64_t starting_rows) {
    static_assert(3 * 3 * most_rows_for_row_tally < 1 << 15);
    return weights.half.value == 1 || weights.full.value * 3 * starting_rows / 2 < 1024;
  }

  HWY_INLINE explicit SmallRatio(const SmallWeights& weights)
      : p_(each(weights.full.value)),
        q_(each(weights.half.value)),
        over_p_(each(weights.full.reciprocal)),
        over_q_(each(weights.half.reciprocal)) {}

  HWY_INLINE Guess guess(Shorts leading, Shorts full, Shorts half) const {
    const Shorts halves = hn::Mul(half, q_);
    // A finished tower's total of 0 would always be in doubt.
    const Shorts total = hn::Max(hn::Add(halves, hn::Mul(full, p_)), each(1));
    const Shorts place = hn::MulHigh(leading, total);
    const Shorts next_place = hn::Add(place, each(1));
    const Shorts full_rank = hn::MulHigh(hn::Sub(next_place, halves), over_p_);
    const ShortMask is_half = is_less(place, halves);
    // pick_row rounds the weight, so a product with a low half of 0 is in doubt too.
    const Shorts most_fraction = hn::Add(hn::Mul(leading, total), total);
    return {hn::IfThenElse(is_half, hn::MulHigh(next_place, over_q_), full_rank), is_half,
            hn::Eq(hn::SaturatedSub(most_fraction, total), hn::Zero(shorts))};
  }

 private:
  Shorts p_, q_, over_p_, over_q_;
};

// For any full weight from 1 to 3. It works in floats, on the even lanes and then the odd ones.
class FractionalWeight {
 public:
  HWY_INLINE explicit FractionalWeight(double weight)
      : weight_(hn::Set(floats, static_cast<float>(weight))),
        reciprocal_(hn::Set(floats, static_cast<float>(1 / weight))) {}

  HWY_INLINE Guess guess(Shorts leading, Shorts full, Shorts half) const {
    const Parts even = guess_in_floats(evens(leading), evens(full), evens(half));
    const Parts odd = guess_in_floats(odds(leading), odds(full), odds(half));
    const ShortMask is_half = hn::MaskFromVec(hn::OddEven(odd.is_half, even.is_half));
    const Shorts odd_rank =
        hn::BitCast(shorts, hn::ShiftLeft<16>(hn::BitCast(short_pairs, odd.rank)));
    return {hn::OddEven(odd_rank, even.rank), is_half,
            hn::MaskFromVec(hn::OddEven(odd.in_doubt, even.in_doubt))};
  }

 private:
  static constexpr hn::Repartition<float, Groups> floats{};
  static constexpr hn::Repartition<int32_t, Groups> ints{};
  using Floats = hn::Vec<hn::Repartition<float, Groups>>;

  // Each is in 32-bit lanes, and the last two are all ones or zero.
  struct Parts {
    Shorts rank, is_half, in_doubt;
  };

  static HWY_INLINE Floats evens(Shorts values) {
    return hn::ConvertTo(floats, hn::And(hn::BitCast(ints, values), hn::Set(ints, 0xFFFF)));
  }
  static HWY_INLINE Floats odds(Shorts values) {
    return hn::ConvertTo(floats,
                         hn::BitCast(ints, hn::ShiftRight<16>(hn::BitCast(short_pairs, values))));
  }

  // The true number lies within one unit above `leading`. A quarter of a unit more on either side
  // is many times the rounding error.
  HWY_INLINE Parts guess_in_floats(Floats leading, Floats full, Floats half) const {
    const Floats total = hn::MulAdd(full, weight_, half);
    const Floats unit = hn::Mul(total, hn::Set(floats, 0x1p-16F));
    const Floats place = hn::Mul(hn::Sub(leading, hn::Set(floats, 0.25F)), unit);
    const auto is_half = hn::Lt(place, half);
    const Floats least = hn::IfThenElse(is_half, place, hn::Mul(hn::Sub(place, half), reciprocal_));
    // Floats near 1.5 * 2^23 are whole numbers, so the sum has the rank in its low bits. The
    // portable target's Floor is many times slower. A tie that rounds down leaves the pick in
    // doubt.
    const Floats magic = hn::Set(floats, 0x1.8p23F);
    const Floats rank_bits = hn::Add(hn::Sub(least, hn::Set(floats, 0.5F)), magic);
    const Floats rank = hn::Sub(rank_bits, magic);
    const Floats most_fraction = hn::MulAdd(unit, hn::Set(floats, 1.5F), hn::Sub(least, rank));

    const auto in_doubt = hn::Ge(most_fraction, hn::Set(floats, 1));
    return {hn::BitCast(shorts, rank_bits), hn::BitCast(shorts, hn::VecFromMask(floats, is_half)),
            hn::BitCast(shorts, hn::VecFromMask(floats, in_doubt))};
  }

  Floats weight_, reciprocal_;
};

// Replaces the codes of the lanes `in_doubt` by those of pick_row.
HWY_NOINLINE inline void settle_picks(const RandomPoint& point, int64_t first_tower, int step,
                                      int64_t turn, int64_t full_start, uint64_t in_doubt,
                                      const StepShorts& leading, const StepShorts& full,
                                      const StepShorts& half, StepShorts& codes) {
  for (; in_doubt != 0; in_doubt &= in_doubt - 1) {
    const int lane = std::countr_zero(in_doubt);
    const int64_t tower = first_tower + lane * steps_per_turn + step;
    const RowPick pick = pick_row(pick_number(point.key, tower, turn, leading.values[lane]),
                                  full.values[lane], half.values[lane], point.full_weight);
    codes.values[lane] = static_cast<uint16_t>(pick.rank + (pick.is_full ? full_start : 0));
  }
}

// The picks of one step. Weight is SmallRatio or FractionalWeight.
template <class Weight>
struct StepPicker {
  const RandomPoint& point;
  Weight weight;
  int64_t full_start;

  // A finished tower picks a full row of rank 0.
  HWY_INLINE Pick pick(int64_t first_tower, int step, int64_t turn, Shorts leading, Shorts full,
                       Shorts half) const {
    const Guess guess = weight.guess(leading, full, half);
    const Shorts code = hn::Add(guess.rank, hn::IfThenZeroElse(guess.is_half, each(full_start)));
    if (HWY_LIKELY(hn::AllFalse(shorts, guess.in_doubt))) return {code, guess.is_half};
    StepShorts codes = StepShorts::of(code);
    settle_picks(point, first_tower, step, turn, full_start, lane_bits(guess.in_doubt),
                 StepShorts::of(leading), StepShorts::of(full), StepShorts::of(half), codes);
    return {codes.load(), is_less(codes.load(), each(full_start))};
  }
};

// Calls use(picker) with the quickest StepPicker that suits the point.
template <class Use>
HWY_INLINE void with_step_picker(const RandomPoint& point, int64_t full_start, Use use) {
  const std::optional<SmallWeights>& weights = point.small_weights;
  if (weights && SmallRatio::suits(*weights, point.rows)) {
    use(StepPicker<SmallRatio>{point, SmallRatio(*weights), full_start});
  } else {
    use(StepPicker<FractionalWeight>{point, FractionalWeight(point.full_weight), full_start});
  }
}

// Afterwards, in every byte, bit j of planes[k] is what bit k of planes[j] was.
template <int distance = 4>
HWY_INLINE void transpose_bits(Plane* planes) {
  const Plane low_bits = hn::Set(groups, ~uint64_t{0} / ((1U << distance) + 1));
#pragma GCC unroll 8
  for (int j = 0; j < 8; ++j) {
    if ((j & distance) != 0) continue;
    const Plane change =
        hn::And(hn::Xor(hn::ShiftRight<distance>(planes[j]), planes[j + distance]), low_bits);
    planes[j] = hn::Xor(planes[j], hn::ShiftLeft<distance>(change));
    planes[j + distance] = hn::Xor(planes[j + distance], change);
  }
  if constexpr (distance > 1) transpose_bits<distance / 2>(planes);
}

// The planes of the binary digits of codes below 256.
HWY_INLINE void digit_planes(const StepShorts* codes, Plane* planes) {
#pragma GCC unroll 8
  for (int j = 0; j < 8; ++j) {
    planes[j] = hn::BitCast(groups, hn::Or(codes[j].load(), hn::ShiftLeft<8>(codes[j + 8].load())));
  }
  transpose_bits(planes);
}

class RowPicker {
 public:
  HWY_INLINE void start(const RandomPoint& point, Plane playing) {
    for (int step = 0; step < steps_per_turn; ++step) {
      full_rows_[step].store(hn::IfThenElseZero(mask_of(playing, step), each(point.rows)));
      half_rows_[step].store(hn::Zero(shorts));
    }
  }

  // Sets a code for each step. `new_halves` has the towers whose last turn took a row's first side.
  // A finished tower keeps picking a full row that it does not have, to no effect.
  HWY_NOINLINE void pick(const RandomPoint& point, int64_t first_tower, int64_t turn,
                         const LeadingBits& leading, int full_start, const PlaneWords& new_halves,
                         StepShorts* HWY_RESTRICT codes) {
    const Shorts full_rows_lost = each(turn % 3 == 2 ? 0 : 1);
    with_step_picker(point, full_start, [&](const auto& picker) HWY_ATTR {
      Shorts gains = hn::BitCast(shorts, new_halves.load());
#pragma GCC unroll 1
      for (int step = 0; step < steps_per_turn; ++step) {
        const Shorts full = full_rows_[step].load();
        const Shorts half = hn::Add(half_rows_[step].load(), hn::And(gains, each(1)));
        gains = hn::ShiftRight<1>(gains);
        const Pick pick =
            picker.pick(first_tower, step, turn, leading.steps[step].load(), full, half);
        codes[step].store(pick.code);
        const Shorts minus_halves_taken = hn::VecFromMask(shorts, pick.is_half);
        half_rows_[step].store(hn::Add(half, minus_halves_taken));
        full_rows_[step].store(hn::SaturatedSub(hn::Sub(full, minus_halves_taken), full_rows_lost));
      }
    });
  }

 private:
  // How many of each kind the towers can play.
  StepShorts full_rows_[steps_per_turn];
  StepShorts half_rows_[steps_per_turn];
};

}  // namespace parlour::jenga::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
