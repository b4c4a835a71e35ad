// Integers seen byte by byte, as if widened to 64 bits.
#pragma once

#include "study/output.hpp"

namespace parlour {

// The bitwise or of them all.
uint64_t bits_in_use(const Values& integers);

// Copies byte number `byte` of each, counting from the lowest.
void copy_byte_plane(const Values& integers, int byte, uint8_t* plane);

}  // namespace parlour
