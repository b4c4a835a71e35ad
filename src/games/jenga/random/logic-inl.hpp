// Bitwise logic on planes: functions of three planes, and counts of set bits.

// Highway includes this file once for each target.
#if defined(PARLOUR_JENGA_RANDOM_LOGIC_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PARLOUR_JENGA_RANDOM_LOGIC_INL
#undef PARLOUR_JENGA_RANDOM_LOGIC_INL
#else
#define PARLOUR_JENGA_RANDOM_LOGIC_INL
#endif

#include <hwy/highway.h>

#include <bit>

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

// Each byte becomes the number of its set bits, times 2^shift.
template <int shift>
HWY_INLINE Plane count_in_bytes(Plane plane) {
#if HWY_TARGET == HWY_EMU128 || (defined(HWY_SSE2) && HWY_TARGET == HWY_SSE2)
  // These targets have no byte shuffle, and looking up half a byte at a time is far slower.
  const Plane twos = hn::Set(groups, 0x3333'3333'3333'3333);
  plane = hn::Sub(plane, hn::ShiftRight<1>(plane) & hn::Set(groups, 0x5555'5555'5555'5555));
  plane = hn::Add(plane & twos, hn::ShiftRight<2>(plane) & twos);
  plane = hn::Add(plane, hn::ShiftRight<4>(plane)) & hn::Set(groups, 0x0F0F'0F0F'0F0F'0F0F);
  return hn::ShiftLeft<shift>(plane);
#elif HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3
  // These have no instruction for it, and a table of their own makes the shift free.
  alignas(16) static constexpr uint64_t counts[] = {uint64_t{0x0302'0201'0201'0100} << shift,
                                                    uint64_t{0x0403'0302'0302'0201} << shift};
  const Plane table = hn::LoadDup128(groups, counts);
  const Plane low_halves = hn::Set(groups, 0x0F0F'0F0F'0F0F'0F0F);
  return hn::Add(hn::TableLookupBytes(table, plane & low_halves),
                 hn::TableLookupBytes(table, hn::ShiftRight<4>(plane) & low_halves));
#else
  return hn::ShiftLeft<shift>(hn::BitCast(groups, hn::PopulationCount(hn::BitCast(bytes, plane))));
#endif
}

// The same, summed over `count` planes. A full adder is cheaper than a count, and turns three
// planes into one of ones and one of twos. One less than a power of 2 leaves no plane over.
template <int count, int shift = 0>
HWY_INLINE Plane count_in_bytes(const Plane* planes) {
  static_assert(8 * count < 256 && std::has_single_bit(count + 1U));
  if constexpr (count == 1) {
    return count_in_bytes<shift>(planes[0]);
  } else {
    Plane ones = planes[0];
    Plane twos[count / 2];
#pragma GCC unroll 8
    for (int i = 0; i < count / 2; ++i) {
      twos[i] = logic<Carry>(ones, planes[2 * i + 1], planes[2 * i + 2]);
      ones = logic<Parity>(ones, planes[2 * i + 1], planes[2 * i + 2]);
    }
    return hn::Add(count_in_bytes<shift>(ones), count_in_bytes<count / 2, shift + 1>(twos));
  }
}

// The number of bits set in each lane of `count` planes together.
template <int count>
HWY_INLINE Plane count_in_lanes(const Plane* planes) {
  return hn::SumsOf8(hn::BitCast(bytes, count_in_bytes<count>(planes)));
}

}  // namespace parlour::jenga::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
