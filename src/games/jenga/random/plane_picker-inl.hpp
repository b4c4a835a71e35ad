// pick_row (game.hpp) for all the towers of a plane, if the full weight w is whole and a tower's
// total weight T fits a byte. It does less in lanes than RowPicker, whose steps it shares.
//
// Only the multiplication needs lanes: the place of a pick is the whole part of T * number / 2^32.
// The places are then turned into planes, where an operation serves 16 times as many towers. With h
// half rows, a place below h is the rank of a half row, and any other gives the full row of rank
// (place - h) / w.
//
// Gain over RowPicker: 28% for row_density at 18 layers, and 40% at 6.

// Highway includes this file once for each target.
#if defined(PARLOUR_JENGA_RANDOM_PLANE_PICKER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PARLOUR_JENGA_RANDOM_PLANE_PICKER_INL
#undef PARLOUR_JENGA_RANDOM_PLANE_PICKER_INL
#else
#define PARLOUR_JENGA_RANDOM_PLANE_PICKER_INL
#endif

#include <hwy/highway.h>

#include "games/jenga/random/logic-inl.hpp"
#include "games/jenga/random/row_picker-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace parlour::jenga::HWY_NAMESPACE {

// Ranks and counts of half rows have `digits` binary digits, and places have one more.
template <int digits>
class PlanePicker {
 public:
  static_assert(digits < 8 && 3 * most_ordered_rows < 256);

  static bool suits(const RandomPoint& point) {
    return point.small_weights && point.small_weights->half.value == 1;
  }

  HWY_INLINE void start(const RandomPoint& point, Plane playing) {
    weight_ = static_cast<int>(point.full_weight);
    const auto total_of = [&](int step) HWY_ATTR {
      return hn::IfThenElseZero(mask_of(playing, step), each(point.rows * weight_));
    };
    for (int step = 0; step < 8; ++step) {
      totals_[step] = total_of(step) | hn::ShiftLeft<8>(total_of(step + 8));
    }
    for (Plane& digit : halves_) digit = hn::Zero(groups);
  }

  // Sets the digits of the ranks, and returns the towers that pick a half row.
  HWY_INLINE Plane pick(const RandomPoint& point, int64_t first_tower, int64_t turn,
                        const LeadingBits& leading, Plane* rank) {
    Plane place[8];
    if (HWY_UNLIKELY(!find_places(leading, place)))
      settle(point, first_tower, turn, leading, place);
    transpose_bits(place);

    Plane beyond[digits + 1];  // place - h
    Plane borrow = hn::Zero(groups);
#pragma GCC unroll 8
    for (int digit = 0; digit < digits; ++digit) {
      beyond[digit] = logic<Parity>(place[digit], halves_[digit], borrow);
      borrow = logic<Borrow>(place[digit], halves_[digit], borrow);
    }
    beyond[digits] = place[digits] ^ borrow;
    const Plane is_half = without(borrow, place[digits]);

    Plane thirds[digits];
    if (weight_ == 3) {
      divide_by_3(beyond, thirds);
      choose(is_half, place, thirds, rank);
    } else if (weight_ == 2) {
      choose(is_half, place, beyond + 1, rank);
    } else {
      choose(is_half, place, beyond, rank);
    }
    return is_half;
  }

  // Takes in what the picks led to.
  HWY_INLINE void finish_turn(int64_t turn, Plane moved, Plane took_half, Plane new_halves) {
    Plane carry = took_half | new_halves;
#pragma GCC unroll 8
    for (Plane& digit : halves_) {
      const Plane before = digit;
      digit = before ^ carry;
      carry = carry & (before ^ took_half);
    }

    // A move takes w from T, and gives back 1 for a new half row, or w - 1 if the row was half.
    const Plane ones = new_halves | only_if(weight_ == 2, took_half);
    const Plane twos = only_if(weight_ == 3, took_half);
    if (turn % 3 == 2) {
      // The new row makes up for the w.
      change_totals</*adds=*/true>(ones, twos);
    } else if (weight_ == 2) {
      change_totals</*adds=*/false>(ones, without(moved, ones));
    } else {
      change_totals</*adds=*/false>(without(moved, ones),
                                    only_if(weight_ == 3, without(moved, twos)));
    }
  }

 private:
  // By 2 * twos + ones. Each byte ends within 0..255, so none carries into the next.
  template <bool adds>
  HWY_INLINE void change_totals(Plane ones, Plane twos) {
    const Plane even_bits = hn::Set(groups, 0x5555'5555'5555'5555);
    Plane changes[] = {logic<Choice>(even_bits, ones, hn::ShiftLeft<1>(twos)),
                       logic<Choice>(even_bits, hn::ShiftRight<1>(ones), twos)};
#pragma GCC unroll 8
    for (int step = 0; step < 8; ++step) {
      const Shorts change = hn::BitCast(shorts, changes[step % 2]) & each(0x0303);
      changes[step % 2] = hn::ShiftRight<2>(changes[step % 2]);
      totals_[step] = adds ? hn::Add(totals_[step], change) : hn::Sub(totals_[step], change);
    }
  }

  // Long division, from the top. The remainder so far is 2 * twos + ones.
  static HWY_INLINE void divide_by_3(const Plane* number, Plane* thirds) {
    Plane twos = hn::Zero(groups);
    Plane ones = number[digits];
#pragma GCC unroll 8
    for (int digit = digits - 1; digit >= 0; --digit) {
      thirds[digit] = hn::OrAnd(twos, ones, number[digit]);
      twos = logic<Choice>(number[digit], twos, ones);
      ones = number[digit] ^ thirds[digit];
    }
  }

  static HWY_INLINE void choose(Plane condition, const Plane* yes, const Plane* no, Plane* chosen) {
#pragma GCC unroll 8
    for (int digit = 0; digit < digits; ++digit) {
      chosen[digit] = logic<Choice>(condition, yes[digit], no[digit]);
    }
  }

  static HWY_INLINE Plane only_if(bool condition, Plane plane) {
    return condition ? plane : hn::Zero(groups);
  }

  // The trailing bits add less than `total` to the low half of the product. 0xFFFF means doubt.
  static HWY_INLINE Shorts most_fraction(Shorts leading, Shorts total) {
    return hn::SaturatedAdd(hn::Mul(leading, total), total);
  }

  // The places go in bytes, laid out like totals_. Returns whether none is in doubt.
  HWY_INLINE bool find_places(const LeadingBits& leading, Plane* places) const {
    Shorts most = hn::Zero(shorts);
#if HWY_TARGET == HWY_EMU128
    // Unrolled, g++ would take the emulated lanes one at a time.
#pragma GCC unroll 1
#else
#pragma GCC unroll 8
#endif
    for (int step = 0; step < 8; ++step) {
      const Shorts low = totals_[step] & each(0xFF);
      const Shorts high = hn::ShiftRight<8>(totals_[step]);
      const Shorts for_low = leading.steps[step].load();
      const Shorts for_high = leading.steps[step + 8].load();
      places[step] = hn::BitCast(
          groups, hn::MulHigh(for_low, low) | hn::ShiftLeft<8>(hn::MulHigh(for_high, high)));
      most = hn::Max(most, hn::Max(most_fraction(for_low, low), most_fraction(for_high, high)));
    }
    return hn::AllFalse(shorts, hn::Eq(most, each(0xFFFF)));
  }

  // Corrects the places that the leading bits leave in doubt, from the whole pick numbers.
  HWY_NOINLINE void settle(const RandomPoint& point, int64_t first_tower, int64_t turn,
                           const LeadingBits& leading, Plane* places) const {
    StepShorts totals[steps_per_turn];
    Shorts in_doubt = hn::Zero(shorts);
    for (int step = steps_per_turn - 1; step >= 0; --step) {
      const Shorts total =
          step < 8 ? totals_[step] & each(0xFF) : hn::ShiftRight<8>(totals_[step - 8]);
      totals[step].store(total);
      const auto is_open = hn::Eq(most_fraction(leading.steps[step].load(), total), each(0xFFFF));
      in_doubt = hn::Sub(hn::Add(in_doubt, in_doubt), hn::VecFromMask(shorts, is_open));
    }
    for_each_tower(hn::BitCast(groups, in_doubt), [&](size_t place) HWY_ATTR {
      const size_t step = place % steps_per_turn;
      const size_t lane = place / steps_per_turn;
      const uint64_t number = pick_number(point.key, first_tower + static_cast<int64_t>(place),
                                          turn, leading.steps[step].values[lane]);
      uint8_t exact[hn::MaxLanes(bytes)];
      hn::StoreU(hn::BitCast(bytes, places[step % 8]), bytes, exact);
      exact[2 * lane + step / 8] = static_cast<uint8_t>(number * totals[step].values[lane] >> 32);
      places[step % 8] = hn::BitCast(groups, hn::LoadU(bytes, exact));
    });
  }

  Shorts totals_[8];  // step j in the low bytes, and step j + 8 in the high ones
  Plane halves_[digits];
  int weight_;
};

}  // namespace parlour::jenga::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
