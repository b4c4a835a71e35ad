// A pile depends on none of the piles within the least move below it, so that many can be computed
// at once: OR the row at each move's distance, and take the lowest clear bit of each byte. Where
// the least move is shorter than a vector, the rest of the vector is rubbish that the next step
// covers.
//
// The values are very repetitive, so looking for a window by its first few bytes would find it
// nearly everywhere. Instead a vector of places is tested at a few probes, and a place that passes
// is compared in full. The byte at which it differs becomes a probe, since the places near it tend
// to differ there too. If that still goes badly, a rolling hash takes over, whose time is linear.

#include "games/take/search/rows.hpp"

#include <algorithm>
#include <array>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "games/take/search/rows.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace parlour::take::HWY_NAMESPACE {
namespace {
namespace hn = hwy::HWY_NAMESPACE;

using D = hn::CappedTag<uint8_t, row_slack>;
using V = hn::Vec<D>;
constexpr int64_t lanes = hn::MaxLanes(D());
constexpr int64_t bytes_between_polls = int64_t{1} << 24;

HWY_INLINE V load(const uint8_t* bytes) { return hn::LoadU(D(), bytes); }

HWY_INLINE uint64_t bits_of(hn::Mask<D> mask) {
  static_assert(std::endian::native == std::endian::little);
  uint64_t bits = 0;
  hn::StoreMaskBits(D(), mask, reinterpret_cast<uint8_t*>(&bits));
  return bits;
}

// One more than the last position below `end` at which they differ, or 0.
HWY_INLINE int64_t end_of_differences(const uint8_t* a, const uint8_t* b, int64_t end) {
  if (end < lanes) {
    while (end > 0 && a[end - 1] == b[end - 1]) --end;
    return end;
  }
  for (int64_t first = end - lanes;; first = std::max<int64_t>(0, first - lanes)) {
    const uint64_t unequal = bits_of(hn::Not(load(a + first) == load(b + first)));
    if (unequal != 0) return first + static_cast<int64_t>(std::bit_width(unequal));
    if (first == 0) return 0;
  }
}

// The first place from `first` to `last` at which `wanted` lies, or -1.
int64_t find_by_hash(std::span<const uint8_t> wanted, const uint8_t* bytes, int64_t first,
                     int64_t last, Pacer pacer) {
  constexpr uint64_t factor = 0x9E3779B97F4A7C15;
  const int64_t size = std::ssize(wanted);
  uint64_t wanted_hash = 0;
  uint64_t hash = 0;
  uint64_t leaving_factor = 1;
  for (int64_t i = 0; i < size; ++i) {
    wanted_hash = wanted_hash * factor + wanted[i];
    hash = hash * factor + bytes[first + i];
    leaving_factor *= factor;
    pacer.step();
  }
  for (int64_t at = first;; ++at) {
    if (hash == wanted_hash && end_of_differences(wanted.data(), bytes + at, size) == 0) return at;
    if (at == last) return -1;
    hash = hash * factor + (bytes[at + size] - leaving_factor * bytes[at]);
    pacer.step();
  }
}

}  // namespace

void extend(const Moves& moves, bool grundy, uint8_t* next, int64_t count) {
  const std::span<const int64_t> others = std::span(moves).subspan(1);
  const int64_t least = moves[0];
  const V one = hn::Set(D(), 1);
  const V kept = grundy ? hn::Not(hn::Zero(D())) : one;
  const auto step = [&](uint8_t* pile, V reached) HWY_ATTR {
    for (const int64_t move : others) reached = hn::Or(reached, load(pile - move));
    const V values = hn::And(hn::AndNot(reached, hn::Add(reached, one)), kept);
    hn::StoreU(values, D(), pile);
    return values;
  };
  if (least > lanes) {
    for (int64_t at = 0; at < count; at += lanes) step(next + at, load(next + at - least));
    return;
  }
  // The least move leads to the step before, which need not be read back.
  V values = load(next - least);
  for (int64_t at = 0; at < count; at += least) values = step(next + at, values);
}

int64_t find(std::span<const uint8_t> wanted, std::span<const uint8_t> all, const Poll& poll) {
  constexpr int64_t probe_count = 8;
  const uint8_t* const bytes = all.data();
  const int64_t size = std::ssize(wanted);
  const int64_t places = std::ssize(all) - size + 1;
  Pacer pacer(poll.held_at(0), 1, bytes_between_polls);
  if (places < lanes) return places < 1 ? -1 : find_by_hash(wanted, bytes, 0, places - 1, pacer);

  std::array<int64_t, probe_count> probes;
  V expected[probe_count];
  for (int64_t i = 0; i < probe_count; ++i) {
    probes[i] = size * i / probe_count;
    expected[i] = hn::Set(D(), wanted[probes[i]]);
  }
  size_t oldest_probe = 0;
  int64_t compared = 0;
  for (int64_t next = 0; next < places; next += lanes) {
    const int64_t first = std::min(next, places - lanes);
    auto passes = load(bytes + first + probes[0]) == expected[0];
    for (int64_t i = 1; i < probe_count; ++i) {
      passes = hn::And(passes, load(bytes + first + probes[i]) == expected[i]);
    }
    for (uint64_t left = bits_of(passes); left != 0;) {
      const int64_t at = first + std::countr_zero(left);
      const int64_t differing = end_of_differences(wanted.data(), bytes + at, size) - 1;
      if (differing < 0) return at;
      compared += size - differing;
      pacer.count((size - differing) / 32);
      if (compared > 32 * (at + size)) return find_by_hash(wanted, bytes, at, places - 1, pacer);
      const V byte = hn::Set(D(), wanted[differing]);
      left &= bits_of(load(bytes + first + differing) == byte);
      probes[oldest_probe] = differing;
      expected[oldest_probe] = byte;
      oldest_probe = (oldest_probe + 1) % probe_count;
    }
    pacer.step(lanes);
  }
  return -1;
}

int64_t repeats_from(const uint8_t* row, int64_t end, int64_t distance) {
  return end_of_differences(row, row + distance, end);
}

}  // namespace parlour::take::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace parlour::take {
HWY_EXPORT(extend);
HWY_EXPORT(find);
HWY_EXPORT(repeats_from);

void extend_row(const Moves& moves, Sequence sequence, uint8_t* next, int64_t count) {
  HWY_DYNAMIC_DISPATCH(extend)(moves, sequence == Sequence::grundy, next, count);
}

std::optional<int64_t> find_in_row(std::span<const uint8_t> wanted, std::span<const uint8_t> bytes,
                                   const Poll& poll) {
  const int64_t place = HWY_DYNAMIC_DISPATCH(find)(wanted, bytes, poll);
  return place < 0 ? std::nullopt : std::optional(place);
}

int64_t start_of_repeats(const uint8_t* row, int64_t end, int64_t distance) {
  return HWY_DYNAMIC_DISPATCH(repeats_from)(row, end, distance);
}

}  // namespace parlour::take
#endif
