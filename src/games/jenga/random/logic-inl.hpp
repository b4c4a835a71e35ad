// Bitwise logic on planes: functions of three planes, and counts of set bits.

// Highway includes this file once for each target.
#if defined(PARLOUR_JENGA_RANDOM_LOGIC_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PARLOUR_JENGA_RANDOM_LOGIC_INL
#undef PARLOUR_JENGA_RANDOM_LOGIC_INL
#else
#define PARLOUR_JENGA_RANDOM_LOGIC_INL
#endif

#include <hwy/highway.h>

#include "games/jenga/random/planes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace parlour::jenga::HWY_NAMESPACE {

HWY_INLINE Plane without(Plane a, Plane b) { return hn::AndNot(b, a); }
constexpr int without(int a, int b) { return a & ~b; }

// Formula::of(a, b, c). AVX-512 does any such formula in one instruction, given its truth table,
// but Highway offers only a few and compilers find only some. The table is the formula's value on
// three bytes whose bits run through the eight cases.
template <class Formula>
HWY_INLINE Plane logic(Plane a, Plane b, Plane c) {
  [[maybe_unused]] constexpr int truth_table = Formula::of(0xF0, 0xCC, 0xAA);
#if HWY_TARGET <= HWY_AVX3
  return Plane{_mm512_ternarylogic_epi64(a.raw, b.raw, c.raw, truth_table)};
#else
  return Formula::of(a, b, c);
#endif
}

// The carry out of a + b + c.
struct Carry {
  template <class Bits>
  static constexpr HWY_INLINE Bits of(Bits a, Bits b, Bits c) {
    return (a & b) | ((a ^ b) & c);
  }
};

// The borrow out of digit - first - second.
struct Borrow {
  template <class Bits>
  static constexpr HWY_INLINE Bits of(Bits digit, Bits first, Bits second) {
    return without(first, digit) | without(second, digit ^ first);
  }
};

struct Choice {
  template <class Bits>
  static constexpr HWY_INLINE Bits of(Bits condition, Bits yes, Bits no) {
    return (condition & yes) | without(no, condition);
  }
};

// The low digit of a + b + c, and of a - b - c.
struct Parity {
  template <class Bits>
  static constexpr HWY_INLINE Bits of(Bits a, Bits b, Bits c) {
    return (a ^ b) ^ c;
  }
};

inline constexpr hn::Repartition<uint8_t, Groups> bytes;

// Each byte becomes the number of its set bits.
HWY_INLINE Plane count_in_bytes(Plane plane) {
#if HWY_TARGET == HWY_EMU128 || (defined(HWY_SSE2) && HWY_TARGET == HWY_SSE2)
  // These targets have no byte shuffle, and looking up half a byte at a time is far slower.
  const Plane twos = hn::Set(groups, 0x3333'3333'3333'3333);
  plane = hn::Sub(plane, hn::ShiftRight<1>(plane) & hn::Set(groups, 0x5555'5555'5555'5555));
  plane = hn::Add(plane & twos, hn::ShiftRight<2>(plane) & twos);
  return hn::Add(plane, hn::ShiftRight<4>(plane)) & hn::Set(groups, 0x0F0F'0F0F'0F0F'0F0F);
#else
  return hn::BitCast(groups, hn::PopulationCount(hn::BitCast(bytes, plane)));
#endif
}

// The same, summed over `count` planes. A full adder is cheaper than a count, and turns three
// planes into one of ones and one of twos.
template <int count>
HWY_INLINE Plane count_in_bytes(const Plane* planes) {
  static_assert(8 * count < 256);
  constexpr int adders = (count - 1) / 2;
  Plane ones = planes[0];
  Plane total = count % 2 == 0 ? count_in_bytes(planes[count - 1]) : hn::Zero(groups);
  if constexpr (adders > 0) {
    Plane twos[adders];
#pragma GCC unroll 8
    for (int i = 0; i < adders; ++i) {
      twos[i] = logic<Carry>(ones, planes[2 * i + 1], planes[2 * i + 2]);
      ones = logic<Parity>(ones, planes[2 * i + 1], planes[2 * i + 2]);
    }
    const Plane pairs = count_in_bytes<adders>(twos);
    total = hn::Add(total, hn::Add(pairs, pairs));
  }
  return hn::Add(total, count_in_bytes(ones));
}

// The number of bits set in each lane of `count` planes together.
template <int count>
HWY_INLINE Plane count_in_lanes(const Plane* planes) {
  return hn::SumsOf8(hn::BitCast(bytes, count_in_bytes<count>(planes)));
}

}  // namespace parlour::jenga::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
