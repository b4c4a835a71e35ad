// Integers seen byte by byte, as if widened to 64 bits.
#pragma once

#include <cstring>
#include <span>

#include "study/output.hpp"

namespace parlour {

struct CommonBits {
  uint64_t in_some = 0;
  uint64_t in_all = 0;
};

CommonBits common_bits(const Values& integers);

// Copies byte number `byte` of each, counting from the lowest.
void copy_byte_plane(const Values& integers, int byte, uint8_t* plane);

// The reverse, for numbers of 2, 4 or 8 bytes. Their lowest planes lie end to end, and any others
// are 0.
void join_byte_planes(std::span<const uint8_t> planes, int width, std::span<std::byte> numbers);

// For one byte or more. Maps have long runs, whose checksums have closed forms.
inline bool is_one_byte_throughout(std::span<const std::byte> bytes) {
  return std::memcmp(bytes.data(), bytes.data() + 1, bytes.size() - 1) == 0;
}

}  // namespace parlour
