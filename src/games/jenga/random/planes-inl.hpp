// What the kernels of jenga.random stand on. A plane is a vector with one bit for each tower: each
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

#include "core/philox-inl.hpp"
#include "games/jenga/random/draws.hpp"
#include "games/jenga/random/tallies.hpp"

HWY_BEFORE_NAMESPACE();
namespace parlour::jenga::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Groups = hn::ScalableTag<uint64_t>;
using Plane = hn::Vec<Groups>;
inline constexpr Groups groups;
inline constexpr hn::Repartition<uint32_t, Groups> short_pairs;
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

// The first `count` towers of a group, and of a plane.
HWY_INLINE uint64_t first_of_group(int64_t count) {
  return count < towers_per_group ? (uint64_t{1} << std::max<int64_t>(count, 0)) - 1 : ~uint64_t{0};
}
HWY_INLINE Plane first_towers(int64_t count) {
  PlaneWords plane;
  for (int64_t group = 0; group < groups_per_plane; ++group)
    plane.words[group] = first_of_group(count - group * towers_per_group);
  return plane.load();
}

// Sfc64's counter at each draw of a row or a turn. It is the same in every group, so the planes of
// a batch can share it.
template <int draws>
struct Counters {
  HWY_INLINE explicit Counters(int64_t row_or_turn) {
    const Plane first = hn::Set(groups, Sfc64{}.counter + row_or_turn * draws);
#pragma GCC unroll 16
    for (int draw = 0; draw < draws; ++draw) at[draw] = hn::Add(first, hn::Set(groups, draw));
  }

  Plane at[draws];
};
using SideCounters = Counters<leading_side_bits>;

// The rest of Sfc64, for each group of a plane.
class Generators {
 public:
  // Sfc64::of_group. Each group's two draws are made in the two halves of its lane.
  HWY_INLINE void seed(const StreamKey& key, Stream stream, int64_t first_tower) {
    const auto group = hn::BitCast(short_pairs, hn::Iota(groups, first_tower / towers_per_group));
    auto w0 = hn::DupEven(group);
    auto w1 = hn::DupOdd(group);
    auto w2 = hn::Xor(hn::BitCast(short_pairs, hn::Set(groups, uint64_t{1} << 32)),
                      hn::Set(short_pairs, low_half(key.salt)));
    auto w3 = hn::Set(short_pairs, stream ^ high_half(key.salt));
    parlour::HWY_NAMESPACE::philox_lanes(short_pairs, key.key, w0, w1, w2, w3);
    a_ = hn::BitCast(groups, hn::OddEven(hn::DupEven(w1), w0));
    b_ = hn::BitCast(groups, hn::OddEven(hn::DupEven(w3), w2));
    c_ = hn::BitCast(groups, hn::OddEven(w1, hn::DupOdd(w0)));
  }

  HWY_INLINE void set(const Sfc64 (&states)[groups_per_plane]) {
    const auto gather = [&](uint64_t Sfc64::*part) HWY_ATTR {
      PlaneWords parts;
      for (int64_t group = 0; group < groups_per_plane; ++group)
        parts.words[group] = states[group].*part;
      return parts.load();
    };
    a_ = gather(&Sfc64::a);
    b_ = gather(&Sfc64::b);
    c_ = gather(&Sfc64::c);
  }

  HWY_INLINE Plane next(Plane counter) {
    const Plane word = hn::Add(hn::Add(a_, counter), b_);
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

  Plane a_, b_, c_;
};

// The leading bits of the side threshold. A chance of 1 has all of them set, and wins every tie.
HWY_INLINE uint32_t leading_threshold(const RandomPoint& point) {
  return low_half(std::min<uint64_t>(point.side_threshold, UINT32_MAX)) >> (32 - leading_side_bits);
}

// Those of a group's `tied` towers whose whole side number is below the threshold.
inline uint64_t sides_among(uint64_t tied, const RandomPoint& point, int64_t first_tower,
                            int64_t row) {
  for (uint64_t rest = tied; rest != 0; rest &= rest - 1) {
    const int place = std::countr_zero(rest);
    const uint32_t number =
        side_number(point.key, first_tower + place, row, leading_threshold(point));
    if (number >= point.side_threshold) tied ^= uint64_t{1} << place;
  }
  return tied;
}

// The same for a plane.
HWY_NOINLINE inline void settle_ties(const RandomPoint& point, int64_t first_tower, int64_t row,
                                     PlaneWords& tied) {
  for (uint64_t& word : tied.words) {
    word = sides_among(word, point, first_tower, row);
    first_tower += towers_per_group;
  }
}

// Sets `sides` to those of the `playing` towers in which this row, the generators' next, loses a
// side first. The planes are consecutive.
template <int planes>
HWY_INLINE void draw_sides(const RandomPoint& point, Generators* generators,
                           const SideCounters& counters, int64_t first_tower, int64_t row,
                           const Plane* playing, Plane* sides) {
  const uint32_t threshold = leading_threshold(point);
  Plane tied[planes];
  for (int plane = 0; plane < planes; ++plane) {
    sides[plane] = hn::Zero(groups);
    tied[plane] = playing[plane];
  }
#pragma GCC unroll 12
  for (int draw = 0; draw < leading_side_bits; ++draw) {
    Plane ones[planes];
    for (int plane = 0; plane < planes; ++plane)
      ones[plane] = generators[plane].next(counters.at[draw]);
    if ((threshold >> (leading_side_bits - 1 - draw) & 1) != 0) {
      for (int plane = 0; plane < planes; ++plane) {
        sides[plane] = hn::Or(sides[plane], hn::AndNot(ones[plane], tied[plane]));
        tied[plane] = hn::And(ones[plane], tied[plane]);
      }
    } else {
      for (int plane = 0; plane < planes; ++plane)
        tied[plane] = hn::AndNot(ones[plane], tied[plane]);
    }
  }
#pragma GCC unroll 2
  for (int plane = 0; plane < planes; ++plane) {
    if (HWY_LIKELY(is_empty(tied[plane]))) continue;
    PlaneWords ties;
    ties.store(tied[plane]);
    settle_ties(point, first_tower + plane * towers_per_plane, row, ties);
    sides[plane] = hn::Or(sides[plane], ties.load());
  }
}

HWY_INLINE Plane draw_sides(const RandomPoint& point, Generators& stored,
                            const SideCounters& counters, int64_t first_tower, int64_t row,
                            Plane playing) {
  Generators generators = stored;
  Plane sides;
  draw_sides<1>(point, &generators, counters, first_tower, row, &playing, &sides);
  stored = generators;
  return sides;
}

// Calls visit(place) for each set bit.
template <class Visit>
HWY_INLINE void for_each_tower(Plane towers, Visit visit) {
  PlaneWords plane;
  plane.store(towers);
  for (size_t group = 0; group < groups_per_plane; ++group) {
    for (uint64_t rest = plane.words[group]; rest != 0; rest &= rest - 1) {
      visit(group * towers_per_group + std::countr_zero(rest));
    }
  }
}

// Counts games of `turns` turns. lengths.turns begins at the tower `first_of_turns`.
HWY_INLINE void record_endings(Plane ended, int64_t turns, int64_t first_tower,
                               int64_t first_of_turns, LengthTally lengths) {
  PlaneWords plane;
  plane.store(ended);
  int64_t count = 0;
  for (const uint64_t word : plane.words) count += static_cast<int64_t>(hwy::PopCount(word));
  lengths.histogram[turns] += count;
  if (lengths.turns.empty()) return;
  for_each_tower(ended, [&](size_t place) {
    lengths.turns[first_tower + static_cast<int64_t>(place) - first_of_turns] =
        static_cast<int32_t>(turns);
  });
}

}  // namespace parlour::jenga::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
