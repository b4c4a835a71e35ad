// Plain loops, which the compiler vectorises for each SIMD target.
#include "chunk/byte_planes.hpp"

#include <algorithm>
#include <stdexcept>
#include <type_traits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "chunk/byte_planes.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace parlour::HWY_NAMESPACE {

struct FindCommonBits {
  template <class Element>
  HWY_NOINLINE CommonBits operator()(std::span<const Element> values) const {
    if constexpr (std::is_integral_v<Element>) {
      Element in_some = 0;
      Element in_all = -1;
      for (const Element value : values) {
        in_some = static_cast<Element>(in_some | value);
        in_all = static_cast<Element>(in_all & value);
      }
      return {static_cast<uint64_t>(int64_t{in_some}), static_cast<uint64_t>(int64_t{in_all})};
    }
    throw std::logic_error("only integers have byte planes");
  }
};

struct CopyPlane {
  int byte;
  uint8_t* plane;

  template <class Element>
  HWY_NOINLINE void operator()(std::span<const Element> values) const {
    if constexpr (std::is_integral_v<Element>) {
      // Bytes beyond a narrow type repeat its sign.
      const int shift = std::min<int>(8 * byte, 8 * sizeof(Element) - 1);
      uint8_t* HWY_RESTRICT target = plane;
      for (size_t i = 0; i < values.size(); ++i) {
        target[i] = static_cast<uint8_t>(values[i] >> shift);
      }
    }
  }
};

template <class Bits>
HWY_NOINLINE void join_as(std::span<const uint8_t> planes, std::span<std::byte> numbers) {
  constexpr size_t stretch = 1024;
  static constexpr std::array<uint8_t, stretch> zeros{};
  const size_t count = numbers.size() / sizeof(Bits);
  for (size_t first = 0; first < count; first += stretch) {
    std::array<const uint8_t*, sizeof(Bits)> from{};
    for (size_t byte = 0; byte < from.size(); ++byte)
      from[byte] = byte * count < planes.size() ? &planes[byte * count + first] : zeros.data();
    const size_t size = std::min(stretch, count - first);
    std::array<uint8_t, stretch * sizeof(Bits)> joined;
    for (size_t i = 0; i < size; ++i) {
      for (size_t byte = 0; byte < from.size(); ++byte)
        joined[i * sizeof(Bits) + byte] = from[byte][i];
    }
    std::memcpy(&numbers[first * sizeof(Bits)], joined.data(), size * sizeof(Bits));
  }
}

void join_planes(std::span<const uint8_t> planes, int width, std::span<std::byte> numbers) {
  if (width == 2) return join_as<uint16_t>(planes, numbers);
  width == 4 ? join_as<uint32_t>(planes, numbers) : join_as<uint64_t>(planes, numbers);
}

CommonBits combine_all(const Values& integers) { return std::visit(FindCommonBits{}, integers); }

void copy_plane(const Values& integers, int byte, uint8_t* plane) {
  std::visit(CopyPlane{byte, plane}, integers);
}

}  // namespace parlour::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace parlour {

HWY_EXPORT(combine_all);
HWY_EXPORT(copy_plane);
HWY_EXPORT(join_planes);

void join_byte_planes(std::span<const uint8_t> planes, int width, std::span<std::byte> numbers) {
  HWY_DYNAMIC_DISPATCH(join_planes)(planes, width, numbers);
}

CommonBits common_bits(const Values& integers) {
  return HWY_DYNAMIC_DISPATCH(combine_all)(integers);
}

void copy_byte_plane(const Values& integers, int byte, uint8_t* plane) {
  HWY_DYNAMIC_DISPATCH(copy_plane)(integers, byte, plane);
}

}  // namespace parlour
#endif
