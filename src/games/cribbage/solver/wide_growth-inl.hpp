// Stakes::grown in unsigned 64-bit lanes, built from 32-bit products and with no division.

// Highway includes this file once for each target.
#if defined(PARLOUR_CRIBBAGE_WIDE_GROWTH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PARLOUR_CRIBBAGE_WIDE_GROWTH_INL
#undef PARLOUR_CRIBBAGE_WIDE_GROWTH_INL
#else
#define PARLOUR_CRIBBAGE_WIDE_GROWTH_INL
#endif

#include <hwy/highway.h>

#include "games/cribbage/solver/lane_stakes.hpp"

HWY_BEFORE_NAMESPACE();
namespace parlour::cribbage::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// The product of the lanes' low 32 bits: the only wide product that every target has.
template <class D, class V>
HWY_INLINE V times_half(D d, V x, uint64_t factor) {
  const hn::Repartition<uint32_t, D> halves;
  return hn::MulEven(hn::BitCast(halves, x), hn::BitCast(halves, hn::Set(d, factor)));
}

// x * factor modulo 2^64. Products are the dearest part of a game, and most factors need only two.
template <class D, class V>
HWY_INLINE V low_product(D d, V x, uint64_t factor) {
  V middle = times_half(d, hn::ShiftRight<32>(x), factor);
  if (HWY_UNLIKELY(factor >> 32 != 0)) middle = hn::Add(middle, times_half(d, x, factor >> 32));
  return hn::Add(times_half(d, x, factor), hn::ShiftLeft<32>(middle));
}

// (x * factor + addend) / 2^64, rounded down.
template <class D, class V>
HWY_INLINE V high_product(D d, V x, uint64_t factor, uint64_t addend) {
  const V x_high = hn::ShiftRight<32>(x);
  const V low = hn::Add(times_half(d, x, factor), hn::Set(d, addend & UINT32_MAX));
  const V first = hn::Add(hn::Add(times_half(d, x_high, factor), hn::ShiftRight<32>(low)),
                          hn::Set(d, addend >> 32));
  const V second = hn::Add(times_half(d, x, factor >> 32), hn::And(first, hn::Set(d, UINT32_MAX)));
  return hn::Add(times_half(d, x_high, factor >> 32),
                 hn::Add(hn::ShiftRight<32>(first), hn::ShiftRight<32>(second)));
}

// The part of the grown holding that comes from the multiplier's fraction, rounded by the rules.
template <WideStakes::Quotient way, class D, class V>
HWY_INLINE V fraction_part(D d, const WideStakes& stakes, V holding) {
  if constexpr (way == WideStakes::Quotient::none) return hn::Zero(d);
  if constexpr (way == WideStakes::Quotient::direct) {
    return high_product(d, holding, stakes.scaled_rest + 1, stakes.scaled_offset + 1);
  }
  // The scaled fractions give a quotient that is right or one too small. Its remainder tells.
  const V quotient = high_product(d, holding, stakes.scaled_rest, stakes.scaled_offset);
  const V remainder =
      hn::Sub(hn::Add(low_product(d, holding, stakes.rest), hn::Set(d, stakes.offset)),
              low_product(d, quotient, stakes.denominator));
  const auto is_too_small = hn::Gt(remainder, hn::Set(d, stakes.denominator - 1));
  return hn::Add(quotient, hn::IfThenElseZero(is_too_small, hn::Set(d, 1)));
}

}  // namespace parlour::cribbage::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
