// The pieces of HDF5's shuffle, deflate and fletcher32 filters, for packing and for unpacking.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace parlour {

inline constexpr std::string_view zlib_header = "\x78\x01";
inline constexpr std::string_view empty_last_block{"\x03\x00", 2};

// Appends deflate blocks that refer to nothing before them, end on a byte boundary, and do not end
// the stream.
void append_deflated(std::span<const uint8_t> bytes, std::string& stream);

// The same blocks for one byte repeated. Each thread makes them once.
std::string_view deflated_repeats(uint8_t byte, int64_t count);

// Adler-32, carried on from the checksum of what came before.
uint32_t adler_after(uint32_t adler, std::span<const uint8_t> bytes);
uint32_t adler_after_repeats(uint32_t adler, uint8_t byte, int64_t count);

uint32_t fletcher32(std::string_view bytes);

}  // namespace parlour
