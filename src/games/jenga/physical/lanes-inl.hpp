// Values of which each tower of a vector has one, in memory where single lanes can be reached.

// Highway includes this file once for each target.
#if defined(PARLOUR_JENGA_PHYSICAL_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PARLOUR_JENGA_PHYSICAL_LANES_INL
#undef PARLOUR_JENGA_PHYSICAL_LANES_INL
#else
#define PARLOUR_JENGA_PHYSICAL_LANES_INL
#endif

#include <hwy/highway.h>

#include "core/lesser-inl.hpp"
#include "games/jenga/physical/statics.hpp"

HWY_BEFORE_NAMESPACE();
namespace parlour::jenga::physical::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;
using parlour::HWY_NAMESPACE::greater;
using parlour::HWY_NAMESPACE::lesser;

template <class T>
using Tag = hn::CappedTag<T, 16>;
using Floats = hn::Vec<Tag<float>>;
using Ints = hn::Vec<Tag<int32_t>>;
using Words = hn::Vec<Tag<uint32_t>>;
using LaneMask = hn::Mask<Tag<int32_t>>;
constexpr Tag<float> floats;
constexpr Tag<int32_t> ints;
constexpr Tag<uint32_t> words;

HWY_INLINE int lane_count() { return static_cast<int>(hn::Lanes(floats)); }

constexpr uint32_t first_lanes(int count) { return (1U << count) - 1; }

// Bit i is set if lane i is.
HWY_INLINE uint32_t lane_bits(LaneMask mask) {
  uint8_t bytes[8] = {};
  hn::StoreMaskBits(ints, mask, bytes);
  return bytes[0] | uint32_t{bytes[1]} << 8;
}

template <class T>
struct alignas(sizeof(T) * hn::MaxLanes(Tag<T>())) PerLane {
  T lanes[hn::MaxLanes(Tag<T>())];

  HWY_INLINE hn::Vec<Tag<T>> get() const { return hn::Load(Tag<T>(), lanes); }
  HWY_INLINE void set(hn::Vec<Tag<T>> values) { hn::Store(values, Tag<T>(), lanes); }
  HWY_INLINE void add(hn::Vec<Tag<T>> values) { set(hn::Add(get(), values)); }
  T& operator[](int lane) { return lanes[lane]; }
  T operator[](int lane) const { return lanes[lane]; }
};

using LanePair = std::array<PerLane<float>, 2>;
using LaneMasses = std::array<PerLane<float>, 3>;

// A row's kind, which is 0 once it is spent. A sum of kinds counts both sorts of movable row, each
// in its own half of the word.
constexpr int32_t full_row = 1;
constexpr int32_t side_gone_row = 1 << 16;

struct LaneRow {
  LaneMasses mass;
  LanePair offset;
  PerLane<int32_t> kind;
};

}  // namespace parlour::jenga::physical::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
