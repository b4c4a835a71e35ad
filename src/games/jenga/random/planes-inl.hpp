// What both kernels of jenga.random stand on. A plane is a vector with one bit for each tower: each
// 64-bit lane is a group of towers, with that group's generator in the same lane.

// Highway includes this file once for each target.
#if defined(PARLOUR_JENGA_RANDOM_PLANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PARLOUR_JENGA_RANDOM_PLANES_INL
#undef PARLOUR_JENGA_RANDOM_PLANES_INL
#else
#define PARLOUR_JENGA_RANDOM_PLANES_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <bit>

#include "games/jenga/random/draws.hpp"
#include "games/jenga/random/tallies.hpp"

HWY_BEFORE_NAMESPACE();
namespace parlour::jenga::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Groups = hn::ScalableTag<uint64_t>;
using Plane = hn::Vec<Groups>;
inline constexpr Groups groups;
inline constexpr int64_t groups_per_plane = hn::MaxLanes(groups);
inline constexpr int64_t towers_per_plane = groups_per_plane * towers_per_group;

struct alignas(sizeof(Plane)) PlaneWords {
  uint64_t words[groups_per_plane];

  HWY_INLINE Plane load() const { return hn::Load(groups, words); }
  HWY_INLINE void store(Plane plane) { hn::Store(plane, groups, words); }
};

HWY_INLINE bool is_empty(Plane plane) {
  return hn::AllTrue(groups, hn::Eq(plane, hn::Zero(groups)));
}

// The first `count` towers of a plane.
HWY_INLINE Plane first_towers(int64_t count) {
  PlaneWords plane;
  for (int64_t group = 0; group < groups_per_plane; ++group) {
    const int64_t here = std::max<int64_t>(count - group * towers_per_group, 0);
    plane.words[group] = here < towers_per_group ? (uint64_t{1} << here) - 1 : ~uint64_t{0};
  }
  return plane.load();
}

// Sfc64 for each group of a plane.
class Generators {
 public:
  HWY_INLINE void seed(const StreamKey& key, Stream stream, Range towers) {
    PlaneWords a{}, b{}, c{};
    const int64_t needed = std::min(groups_per_plane, divide_up(towers.size(), towers_per_group));
    for (int64_t group = 0; group < needed; ++group) {
      const Sfc64 state = Sfc64::of_group(key, towers.begin / towers_per_group + group, stream);
      a.words[group] = state.a;
      b.words[group] = state.b;
      c.words[group] = state.c;
    }
    a_ = a.load();
    b_ = b.load();
    c_ = c.load();
    counter_ = hn::Set(groups, Sfc64{}.counter);
  }

  HWY_INLINE Plane next() {
    const Plane word = hn::Add(hn::Add(a_, counter_), b_);
    counter_ = hn::Add(counter_, hn::Set(groups, 1));
    a_ = hn::Xor(b_, hn::ShiftRight<11>(b_));
    b_ = hn::Add(c_, hn::ShiftLeft<3>(c_));
    c_ = hn::Add(rotate_24(c_), word);
    return word;
  }

 private:
  // AVX2 cannot rotate, but it can shuffle bytes, which the portable target does one at a time.
  static HWY_INLINE Plane rotate_24(Plane words) {
#if HWY_TARGET == HWY_AVX2
    alignas(16) static constexpr uint64_t sources[] = {0x0403020100070605, 0x0C0B0A09080F0E0D};
    return hn::TableLookupBytes(words, hn::LoadDup128(groups, sources));
#else
    return hn::RotateRight<64 - 24>(words);
#endif
  }

  Plane a_, b_, c_, counter_;
};

// The leading bits of the side threshold. A chance of 1 has all of them set, and wins every tie.
HWY_INLINE uint32_t leading_threshold(const RandomPoint& point) {
  return low_half(std::min<uint64_t>(point.side_threshold, UINT32_MAX)) >> (32 - leading_side_bits);
}

// Keeps those of the `tied` towers whose whole side number is below the threshold.
HWY_NOINLINE inline void settle_ties(const RandomPoint& point, int64_t first_tower, int64_t row,
                                     PlaneWords& tied) {
  for (int64_t group = 0; group < groups_per_plane; ++group) {
    for (uint64_t rest = tied.words[group]; rest != 0; rest &= rest - 1) {
      const int place = std::countr_zero(rest);
      const int64_t tower = first_tower + group * towers_per_group + place;
      if (side_number(point.key, tower, row, leading_threshold(point)) >= point.side_threshold) {
        tied.words[group] ^= uint64_t{1} << place;
      }
    }
  }
}

// Those of the `playing` towers in which this row, the generators' next, loses a side first.
HWY_INLINE Plane draw_sides(const RandomPoint& point, Generators& generators, int64_t first_tower,
                            int64_t row, Plane playing) {
  const uint32_t threshold = leading_threshold(point);
  Plane below = hn::Zero(groups);
  Plane tied = playing;
#pragma GCC unroll 12
  for (int bit = leading_side_bits - 1; bit >= 0; --bit) {
    const Plane ones = generators.next();
    if ((threshold >> bit & 1) != 0) {
      below = hn::Or(below, hn::AndNot(ones, tied));
      tied = hn::And(ones, tied);
    } else {
      tied = hn::AndNot(ones, tied);
    }
  }
  if (HWY_LIKELY(is_empty(tied))) return below;
  PlaneWords ties;
  ties.store(tied);
  settle_ties(point, first_tower, row, ties);
  return hn::Or(below, ties.load());
}

// Counts games of `turns` turns. `offset` is where the plane's towers begin in lengths.turns.
HWY_INLINE void record_endings(Plane ended, int64_t turns, int64_t offset, LengthTally lengths) {
  PlaneWords plane;
  plane.store(ended);
  int64_t count = 0;
  for (const uint64_t word : plane.words) count += static_cast<int64_t>(hwy::PopCount(word));
  lengths.histogram[turns] += count;
  if (lengths.turns.empty()) return;
  for (int64_t group = 0; group < groups_per_plane; ++group) {
    for (uint64_t rest = plane.words[group]; rest != 0; rest &= rest - 1) {
      lengths.turns[offset + group * towers_per_group + std::countr_zero(rest)] =
          static_cast<int32_t>(turns);
    }
  }
}

}  // namespace parlour::jenga::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
