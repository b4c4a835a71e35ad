// hn::Min and hn::Max, for lanes that hold no NaN. The portable target's own versions branch on NaN
// in every lane, which doubles the time of a kernel that relies on them.

// Highway includes this file once for each target.
#if defined(PARLOUR_CORE_LESSER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PARLOUR_CORE_LESSER_INL
#undef PARLOUR_CORE_LESSER_INL
#else
#define PARLOUR_CORE_LESSER_INL
#endif

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace parlour::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

template <class V>
HWY_INLINE V lesser(V a, V b) {
#if HWY_TARGET == HWY_EMU128
  for (size_t i = 0; i < hn::MaxLanes(hn::DFromV<V>()); ++i) {
    a.raw[i] = a.raw[i] < b.raw[i] ? a.raw[i] : b.raw[i];
  }
  return a;
#else
  return hn::Min(a, b);
#endif
}

template <class V>
HWY_INLINE V greater(V a, V b) {
#if HWY_TARGET == HWY_EMU128
  for (size_t i = 0; i < hn::MaxLanes(hn::DFromV<V>()); ++i) {
    a.raw[i] = a.raw[i] > b.raw[i] ? a.raw[i] : b.raw[i];
  }
  return a;
#else
  return hn::Max(a, b);
#endif
}

}  // namespace parlour::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
