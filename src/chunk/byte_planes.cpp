// Plain loops, which the compiler vectorises for each SIMD target.
#include "chunk/byte_planes.hpp"

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <type_traits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "chunk/byte_planes.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace parlour::HWY_NAMESPACE {

struct BitsInUse {
  template <class Element>
  HWY_NOINLINE uint64_t operator()(std::span<const Element> values) const {
    if constexpr (std::is_integral_v<Element>) {
      Element bits = 0;
      for (const Element value : values) bits = static_cast<Element>(bits | value);
      return static_cast<uint64_t>(int64_t{bits});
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
      if (sizeof(Element) == 1 && byte == 0) {
        std::memcpy(target, values.data(), values.size());
        return;
      }
      for (size_t i = 0; i < values.size(); ++i) {
        target[i] = static_cast<uint8_t>(values[i] >> shift);
      }
    }
  }
};

uint64_t or_all(const Values& integers) { return std::visit(BitsInUse{}, integers); }

void copy_plane(const Values& integers, int byte, uint8_t* plane) {
  std::visit(CopyPlane{byte, plane}, integers);
}

}  // namespace parlour::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace parlour {

HWY_EXPORT(or_all);
HWY_EXPORT(copy_plane);

uint64_t bits_in_use(const Values& integers) { return HWY_DYNAMIC_DISPATCH(or_all)(integers); }

void copy_byte_plane(const Values& integers, int byte, uint8_t* plane) {
  HWY_DYNAMIC_DISPATCH(copy_plane)(integers, byte, plane);
}

}  // namespace parlour
#endif
