// A dataset's sum is that of term(value) * weight(position) over all its values. Positions are laid
// out in lines of 4,096, and a weight is the product of a pseudo-random odd number for the line and
// one of 31 bits for the column. So a line costs one widening multiply-add a value, which the
// compiler vectorises, zeros add nothing, and any one changed term changes the sum.
#include "chunk/digest.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <type_traits>

#include "chunk/byte_planes.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "chunk/digest.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#ifndef PARLOUR_STORE_DIGEST_WEIGHTS
#define PARLOUR_STORE_DIGEST_WEIGHTS
namespace parlour {
namespace {

constexpr int64_t line_length = 4096;

struct ColumnWeights {
  std::array<int32_t, line_length> whole;
  std::array<int16_t, line_length> low, high;  // whole = low + 65536 * high
  std::array<int64_t, line_length + 1> sum_before;
};

constexpr ColumnWeights weights = [] {
  ColumnWeights made{};
  for (size_t i = 0; i < line_length; ++i) {
    made.whole[i] = static_cast<int32_t>(mix(i + 1)) >> 1 | 1;
    made.low[i] = static_cast<int16_t>(made.whole[i]);
    made.high[i] = static_cast<int16_t>((made.whole[i] - made.low[i]) >> 16);
    made.sum_before[i + 1] = made.sum_before[i] + made.whole[i];
  }
  return made;
}();

}  // namespace
}  // namespace parlour
#endif

HWY_BEFORE_NAMESPACE();
namespace parlour::HWY_NAMESPACE {

// A number that fits 32 bits is its own term. The rest of a wider one is mixed, so that changes to
// high bits cannot cancel.
HWY_INLINE uint64_t term(int64_t value) {
  const auto low = static_cast<uint64_t>(int64_t{static_cast<int32_t>(value)});
  const uint64_t rest = static_cast<uint64_t>(value) - low;
  return rest == 0 ? low : low + mix(rest);
}
HWY_INLINE uint64_t term(double value) { return term(bits_of(value)); }
HWY_INLINE uint64_t term(const std::string& value) {
  return value.empty() ? 0 : XXH3_64bits(value.data(), value.size());
}

struct LineSum {
  int64_t column;

  // Bytes are the bulk of most files, and 16-bit products are several times as fast.
  HWY_NOINLINE uint64_t operator()(std::span<const int8_t> values) const {
    constexpr size_t most_without_overflow = 512;
    int64_t sum = 0;
    for (size_t first = 0; first < values.size(); first += most_without_overflow) {
      const size_t end = std::min(values.size(), first + most_without_overflow);
      if (is_one_byte_throughout(std::as_bytes(values.subspan(first, end - first)))) {
        sum +=
            values[first] * (weights.sum_before[column + end] - weights.sum_before[column + first]);
        continue;
      }
      int32_t low = 0;
      int32_t high = 0;
      for (size_t i = first; i < end; ++i) {
        low += int16_t{values[i]} * weights.low[column + i];
        high += int16_t{values[i]} * weights.high[column + i];
      }
      sum += low + 65536 * int64_t{high};
    }
    return static_cast<uint64_t>(sum);
  }

  template <class Element>
  HWY_NOINLINE uint64_t operator()(std::span<const Element> values) const {
    uint64_t sum = 0;
    if constexpr (std::is_same_v<Element, int64_t>) {
      // Counts are mostly small, and then each is its own term.
      int64_t bits = 0;
      for (const int64_t value : values) bits |= value;
      if (bits >> 31 == 0) {
        for (size_t i = 0; i < values.size(); ++i) {
          const int64_t value = static_cast<int32_t>(values[i]);
          sum += static_cast<uint64_t>(value * weights.whole[column + i]);
        }
        return sum;
      }
    }
    for (size_t i = 0; i < values.size(); ++i) {
      if constexpr (sizeof(Element) <= 4) {
        sum += static_cast<uint64_t>(int64_t{values[i]} * weights.whole[column + i]);
      } else {
        sum += term(values[i]) * static_cast<uint64_t>(int64_t{weights.whole[column + i]});
      }
    }
    return sum;
  }
};

uint64_t line_sum(const Values& values, int64_t column) {
  return std::visit(LineSum{column}, values);
}

}  // namespace parlour::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include "study/layout.hpp"

namespace parlour {
namespace {

HWY_EXPORT(line_sum);

std::string digest_of(std::string_view text) {
  return hex_of(XXH3_64bits(text.data(), text.size()));
}

}  // namespace

uint64_t value_sum(const Values& values, int64_t first) {
  const int64_t count = size_of(values);
  uint64_t sum = 0;
  for (int64_t at = 0; at < count;) {
    const int64_t column = (first + at) % line_length;
    const int64_t end = std::min(count, at + line_length - column);
    const uint64_t line_weight = mix(~static_cast<uint64_t>((first + at) / line_length)) | 1;
    sum += line_weight * HWY_DYNAMIC_DISPATCH(line_sum)(part_of(values, {at, end}), column);
    at = end;
  }
  return sum;
}

int64_t bits_of(double value) {
  return std::isnan(value) ? 0x7ff8'0000'0000'0000 : std::bit_cast<int64_t>(value);
}

std::string dataset_digest(const Shape& shape, uint64_t sum) {
  return digest_of(fmt::format("{} {}", fmt::join(shape, "x"), hex_of(sum)));
}

std::string sweep_digest(std::string_view study,
                         const std::map<std::string, std::string>& datasets) {
  std::string text(study);
  for (const auto& [name, digest] : datasets) text += fmt::format(" {}={}", name, digest);
  return digest_of(text);
}

std::string hex_of(uint64_t digest) { return fmt::format("{:016x}", digest); }

}  // namespace parlour
#endif
