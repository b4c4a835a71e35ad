// Moves the chosen lanes of vectors to the front, like hn::Compress. Under g++, Highway 1.0.3
// copies a whole table of permutations to the stack on every call, for 32-byte vectors and for
// 64-bit lanes, which costs ten times the work around it. This permutes 32-bit words instead: by a
// table that stays in place for 32-byte vectors, and otherwise as Highway does, which needs no
// table.

// Highway includes this file once for each target.
#if defined(PARLOUR_CORE_PACK_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PARLOUR_CORE_PACK_INL
#undef PARLOUR_CORE_PACK_INL
#else
#define PARLOUR_CORE_PACK_INL
#endif

#include <hwy/highway.h>

#include <array>

#include "core/integers.hpp"

HWY_BEFORE_NAMESPACE();
namespace parlour::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// For each mask of a 32-byte vector, the 32-bit words of its chosen lanes.
template <size_t lanes>
alignas(32) inline constexpr auto packing_orders = [] {
  std::array<std::array<int32_t, 8>, size_t{1} << lanes> orders{};
  for (size_t mask = 0; mask < orders.size(); ++mask) {
    size_t next = 0;
    for (int32_t word = 0; word < 8; ++word) {
      if ((mask >> (word * lanes / 8) & 1) != 0) orders[mask][next++] = word;
    }
  }
  return orders;
}();

// For lanes of 4 or 8 bytes. The lanes after the chosen ones hold any of the vector's words.
template <class D>
HWY_INLINE hn::Vec<D> packed([[maybe_unused]] D d, hn::Vec<D> values, hn::Mask<D> chosen) {
  constexpr size_t lanes = hn::MaxLanes(D{});
#if HWY_TARGET == HWY_EMU128
  // The portable Compress branches on every lane, which no processor can predict.
  hn::Vec<D> front = values;
  size_t next = 0;
  for (size_t i = 0; i < lanes; ++i) {
    front.raw[next] = values.raw[i];
    next += chosen.bits[i] & 1;
  }
  return front;
#else
  const hn::Repartition<int32_t, D> words;
  if constexpr (lanes * sizeof(hn::TFromD<D>) == 32) {
    std::array<uint8_t, 8> mask{};
    hn::StoreMaskBits(d, chosen, mask.data());
    const auto order = hn::SetTableIndices(words, packing_orders<lanes>[mask[0]].data());
    return hn::BitCast(d, hn::TableLookupLanes(hn::BitCast(words, values), order));
  } else {
    const auto chosen_words = hn::MaskFromVec(hn::BitCast(words, hn::VecFromMask(d, chosen)));
    return hn::BitCast(d, hn::Compress(hn::BitCast(words, values), chosen_words));
  }
#endif
}

}  // namespace parlour::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
