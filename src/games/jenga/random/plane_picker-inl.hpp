// pick_row (game.hpp) for all the towers of a plane, if the full weight w is whole and a tower's
// total weight T fits a byte. It does less in lanes than RowPicker, whose steps it shares.
//
// Only the multiplication needs lanes: the place of a pick is the whole part of T * number / 2^32.
// The places are then turned into planes, where an operation serves 16 times as many towers. With h
// half rows, a place below h is the rank of a half row, and any other gives the full row of rank
// (place - h) / w.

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

  HWY_INLINE void start(const RandomPoint& point, Range towers) {
    first_tower_ = towers.begin;
    weight_ = static_cast<int>(point.full_weight);
    generators_.seed(point.key, group_picks, towers);
    for (Shorts& totals : totals_) totals = each(0x0101 * (weight_ * point.rows));
    for (Plane& digit : halves_) digit = hn::Zero(groups);
  }

  // Sets the digits of the ranks, and returns the towers that pick a half row.
  HWY_INLINE Plane pick(const RandomPoint& point, int64_t turn, Plane* rank) {
    Plane place[8];
    draw_places(point, turn, place);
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

    // Long division by 3, from the top. The remainder so far is 2 * twos + ones.
    Plane twos = hn::Zero(groups);
    Plane ones = beyond[digits];
#pragma GCC unroll 8
    for (int digit = digits - 1; digit >= 0; --digit) {
      const Plane third = hn::OrAnd(twos, ones, beyond[digit]);
      twos = logic<Choice>(beyond[digit], twos, ones);
      ones = beyond[digit] ^ third;
      const Plane full_rank = weight_ == 3   ? third
                              : weight_ == 2 ? beyond[digit + 1]
                                             : beyond[digit];
      rank[digit] = logic<Choice>(is_half, place[digit], full_rank);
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

    // T loses w, unless a new row makes up for it. It gets back 1 for a new half row, w - 1 if the
    // row was half, and all that it lost if the tower did not move.
    const int lost = turn % 3 == 2 ? 0 : weight_;
    const Plane stood = hn::Not(moved);
    const Plane ones =
        new_halves | only_if(weight_ == 2, took_half) | only_if(lost % 2 != 0, stood);
    const Plane twos = only_if(weight_ == 3, took_half) | only_if(lost >= 2, stood);
    const Plane even_bits = hn::Set(groups, 0x5555'5555'5555'5555);
    Plane refunds[] = {logic<Choice>(even_bits, ones, hn::ShiftLeft<1>(twos)),
                       logic<Choice>(even_bits, hn::ShiftRight<1>(ones), twos)};
#pragma GCC unroll 8
    for (int step = 0; step < 8; ++step) {
      const Shorts refund = hn::BitCast(shorts, refunds[step % 2]) & each(0x0303);
      refunds[step % 2] = hn::ShiftRight<2>(refunds[step % 2]);
      // Both bytes end within 0..255, so any carry between them is undone.
      totals_[step] = hn::Sub(hn::Add(totals_[step], refund), each(0x0101 * int64_t{lost}));
    }
  }

 private:
  static HWY_INLINE Plane only_if(bool condition, Plane plane) {
    return condition ? plane : hn::Zero(groups);
  }

  // The trailing bits add less than `total` to the low half of the product. 0xFFFF means doubt.
  static HWY_INLINE Shorts most_fraction(Shorts leading, Shorts total) {
    return hn::SaturatedAdd(hn::Mul(leading, total), total);
  }

  // The places go in bytes, laid out like totals_.
  HWY_INLINE void draw_places(const RandomPoint& point, int64_t turn, Plane* places) {
    Shorts leading[steps_per_turn];
    Generators generators = generators_;
#pragma GCC unroll 16
    for (Shorts& bits : leading) bits = hn::BitCast(shorts, generators.next());
    generators_ = generators;

    Shorts most = hn::Zero(shorts);
#pragma GCC unroll 8
    for (int step = 0; step < 8; ++step) {
      const Shorts low = totals_[step] & each(0xFF);
      const Shorts high = hn::ShiftRight<8>(totals_[step]);
      places[step] =
          hn::BitCast(groups, hn::MulHigh(leading[step], low) |
                                  hn::ShiftLeft<8>(hn::MulHigh(leading[step + 8], high)));
      most = hn::Max(
          most, hn::Max(most_fraction(leading[step], low), most_fraction(leading[step + 8], high)));
    }
    if (HWY_LIKELY(hn::AllFalse(shorts, hn::Eq(most, each(0xFFFF))))) return;
    settle(point, turn, leading, places);
  }

  // Corrects the places that the leading bits leave in doubt, from the whole pick numbers.
  HWY_NOINLINE void settle(const RandomPoint& point, int64_t turn, const Shorts* leading,
                           Plane* places) const {
    for (int step = 0; step < steps_per_turn; ++step) {
      const Shorts total =
          step < 8 ? totals_[step] & each(0xFF) : hn::ShiftRight<8>(totals_[step - 8]);
      const ShortMask in_doubt = hn::Eq(most_fraction(leading[step], total), each(0xFFFF));
      if (hn::AllFalse(shorts, in_doubt)) continue;

      uint16_t leadings[hn::MaxLanes(shorts)], totals[hn::MaxLanes(shorts)];
      uint8_t exact[hn::MaxLanes(bytes)];
      hn::StoreU(leading[step], shorts, leadings);
      hn::StoreU(total, shorts, totals);
      hn::StoreU(hn::BitCast(bytes, places[step % 8]), bytes, exact);
      for (uint64_t rest = lane_bits(in_doubt); rest != 0; rest &= rest - 1) {
        const int lane = std::countr_zero(rest);
        const int64_t tower = first_tower_ + lane * steps_per_turn + step;
        const uint64_t number = pick_number(point.key, tower, turn, leadings[lane]);
        exact[2 * lane + step / 8] = static_cast<uint8_t>(number * totals[lane] >> 32);
      }
      places[step % 8] = hn::BitCast(groups, hn::LoadU(bytes, exact));
    }
  }

  Generators generators_;
  Shorts totals_[8];  // step j in the low bytes, and step j + 8 in the high ones
  Plane halves_[digits];
  int64_t first_tower_;
  int weight_;
};

}  // namespace parlour::jenga::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
