// One game in floating-point lanes, from the poorer holding to the next poorer holding.

// Highway includes this file once for each target.
#if defined(PARLOUR_CRIBBAGE_REAL_GAME_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PARLOUR_CRIBBAGE_REAL_GAME_INL
#undef PARLOUR_CRIBBAGE_REAL_GAME_INL
#else
#define PARLOUR_CRIBBAGE_REAL_GAME_INL
#endif

#include <hwy/highway.h>

#include <limits>

#include "core/lesser-inl.hpp"
#include "games/cribbage/solver/lane_stakes.hpp"

HWY_BEFORE_NAMESPACE();
namespace parlour::cribbage::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;
using parlour::HWY_NAMESPACE::lesser;

// It is exact where RealStakes is. A holding of 0 stays 0, and one below 0, which means bust, stays
// below 0.
template <class Real>
class RealGame {
 public:
  explicit RealGame(const Stakes& stakes) : stakes_(stakes) {}

  template <class D, class V>
  HWY_INLINE V operator()(D d, V poorer, V total) const {
    const V won =
        rounded_down(d, hn::MulAdd(poorer, hn::Set(d, stakes_.ratio), hn::Set(d, stakes_.offset)));
    return lesser(won, hn::Sub(total, won));
  }

 private:
  // For a number that is not whole.
  template <class D, class V>
  static HWY_INLINE V rounded_down(D d, V number) {
    if constexpr (HWY_TARGET != HWY_EMU128) return hn::Floor(number);
    // The portable Floor is slow. A sum with this shift has no room for a fraction, and so rounds.
    const V shift = hn::Set(d, Real{1.5} / std::numeric_limits<Real>::epsilon());
    return hn::Sub(hn::Add(hn::Sub(number, hn::Set(d, 0.5)), shift), shift);
  }

  RealStakes<Real> stakes_;
};

// For amounts and multipliers that together have too many digits for that. The whole part of the
// product is taken away inside a fused multiply-add, which leaves room for the fraction. A holding
// far below 0 may end as NaN.
class LongGame {
 public:
  static bool is_exact(const Stakes& stakes, int64_t largest_total) {
    return HWY_NATIVE_FMA != 0 && LongStakes::are_exact(stakes, largest_total);
  }

  explicit LongGame(const Stakes& stakes) : stakes_(stakes) {}

  template <class D, class V>
  HWY_INLINE V operator()(D d, V poorer, V total) const {
    const V ratio = hn::Set(d, stakes_.rough.ratio);
    const V whole = hn::Floor(hn::Mul(poorer, ratio));
    const V small_terms =
        hn::MulAdd(poorer, hn::Set(d, stakes_.rest_of_ratio), hn::Set(d, stakes_.rough.offset));
    const V won = hn::Add(whole, hn::Floor(hn::Add(hn::MulSub(poorer, ratio, whole), small_terms)));
    return hn::Min(won, hn::Sub(total, won));
  }

 private:
  LongStakes stakes_;
};

}  // namespace parlour::cribbage::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
