// Moves the chosen bits of each 64-bit lane together, in their order.
//
// A bit must drop by the number of unchosen bits below it. It does so one binary digit of that
// number at a time, lowest first, and then no two bits ever meet.
// This is the well-known parallel-suffix method.
// Which bits drop at each stage depends only on the choice, so that is worked out once.

// Highway includes this file once for each target.
#if defined(PARLOUR_JENGA_RANDOM_SQUEEZE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PARLOUR_JENGA_RANDOM_SQUEEZE_INL
#undef PARLOUR_JENGA_RANDOM_SQUEEZE_INL
#else
#define PARLOUR_JENGA_RANDOM_SQUEEZE_INL
#endif

#include <hwy/highway.h>

#include "games/jenga/random/logic-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace parlour::jenga::HWY_NAMESPACE {

class Squeeze {
 public:
  // The bits of each lane will begin at its `starts`, and must fit from there.
  HWY_INLINE void choose(Plane chosen, Plane starts) {
    // A lane with no bits to place may start at 64, which is too far for a shift.
    starts_.store(starts & hn::Set(groups, towers_per_group - 1));
    // A bit's count of gaps is the number of marks at or below it. Each stage drops every other.
    Plane marks = hn::ShiftLeft<1>(hn::Not(chosen));
    for (int stage = 0; stage < stages; ++stage) {
      Plane odd = marks;
      for (int span = 1; span < towers_per_group; span *= 2)
        odd = odd ^ hn::ShiftLeftSame(odd, span);
      dropping_[stage].store(chosen & odd);
      chosen = drop(chosen, stage);
      marks = without(marks, odd);
    }
    places_.store(hn::Shl(chosen, starts_.load()));
  }

  // Where the chosen bits end up.
  HWY_INLINE Plane places() const { return places_.load(); }

  // For a plane that has only chosen bits.
  HWY_INLINE Plane of(Plane plane) const {
#pragma GCC unroll 6
    for (int stage = 0; stage < stages; ++stage) plane = drop(plane, stage);
    return hn::Shl(plane, starts_.load());
  }

 private:
  static constexpr int stages = 6;

  HWY_INLINE Plane drop(Plane plane, int stage) const {
    const Plane dropped = plane & dropping_[stage].load();
    return (plane ^ dropped) | hn::ShiftRightSame(dropped, 1 << stage);
  }

  PlaneWords dropping_[stages];
  PlaneWords starts_;
  PlaneWords places_;
};

}  // namespace parlour::jenga::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
