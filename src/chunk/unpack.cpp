// The reverse of chunk.cpp. The high planes of a wide type are mostly all 0, and their ready-made
// pieces can be recognised at the end of the stream. So those are never inflated, and the values
// are never widened. Both checksums still cover every byte.
#include "chunk/unpack.hpp"

#include <libdeflate.h>

#include <bit>
#include <cstring>
#include <memory>
#include <vector>

#include "chunk/byte_planes.hpp"
#include "chunk/filters.hpp"

namespace parlour {
namespace {

constexpr size_t checksum_bytes = 4;

uint32_t checksum_ending(std::string_view bytes) {
  uint32_t checksum = 0;
  std::memcpy(&checksum, &bytes[bytes.size() - checksum_bytes], checksum_bytes);
  return checksum;
}

// Whether the stream fills `bytes` exactly. ISA-L is several times slower at this where a map has
// long runs of one byte.
bool inflate_all(std::span<const char> stream, std::span<uint8_t> bytes) {
  thread_local const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)>
      state(libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!state) throw std::bad_alloc();
  return libdeflate_deflate_decompress(state.get(), stream.data(), stream.size(), bytes.data(),
                                       bytes.size(), nullptr) == LIBDEFLATE_SUCCESS;
}

// Ends the deflate stream before its last planes of zeros, and gives the planes that are left.
int cut_planes_of_zeros(std::string& stream, int planes, int64_t count) {
  if (!stream.ends_with(empty_last_block)) return planes;
  stream.resize(stream.size() - empty_last_block.size());
  const std::string_view zeros = deflated_repeats(0, count);
  for (; planes > 1 && stream.ends_with(zeros); --planes)
    stream.resize(stream.size() - zeros.size());
  stream += empty_last_block;
  return planes;
}

template <class Number>
Values joined(std::span<const uint8_t> planes, int64_t count) {
  thread_local std::vector<Number> numbers;
  numbers.resize(count);
  join_byte_planes(planes, sizeof(Number), std::as_writable_bytes(std::span(numbers)));
  return std::span<const Number>(numbers);
}

bool has_high_bit(std::span<const uint8_t> plane) {
  const std::span bytes(reinterpret_cast<const int8_t*>(plane.data()), plane.size());
  return static_cast<int64_t>(common_bits(bytes).in_some) < 0;
}

Values values_in(std::span<const uint8_t> planes, Type type, int64_t count) {
  if (type == Type::float64) return joined<double>(planes, count);
  size_t width = planes.size() / count;
  if (width < static_cast<size_t>(width_of(type)) && has_high_bit(planes.last(count))) ++width;
  if (width == 1) return std::span(reinterpret_cast<const int8_t*>(planes.data()), planes.size());
  if (width == 2) return joined<int16_t>(planes, count);
  return width <= 4 ? joined<int32_t>(planes, count) : joined<int64_t>(planes, count);
}

}  // namespace

bool has_sound_checksum(std::string_view bytes) {
  return bytes.size() > checksum_bytes &&
         fletcher32(bytes.substr(0, bytes.size() - checksum_bytes)) == checksum_ending(bytes);
}

std::optional<Values> unpack_chunk(std::string& bytes, Type type, int64_t count) {
  const std::string_view whole(bytes.data(), bytes.size());
  const size_t around = zlib_header.size() + 2 * checksum_bytes;
  if (whole.size() <= around || !whole.starts_with(zlib_header) || !has_sound_checksum(whole))
    return std::nullopt;
  const uint32_t adler =
      __builtin_bswap32(checksum_ending(whole.substr(0, whole.size() - checksum_bytes)));

  bytes.resize(bytes.size() - 2 * checksum_bytes);
  const int inflated = cut_planes_of_zeros(bytes, width_of(type), count);
  // An inflater goes byte by byte once it nears the end of its input, and that may be most of a
  // run.
  constexpr size_t padding = 64;
  bytes.append(padding, '\0');
  const std::span stream = std::span(bytes).subspan(zlib_header.size());
  thread_local std::vector<uint8_t> room;
  room.resize(std::max<size_t>(room.size(), inflated * count));
  const std::span planes = std::span(room).first(inflated * count);
  if (!inflate_all(stream, planes)) return std::nullopt;
  uint32_t found = adler_after(1, planes);
  for (int plane = inflated; plane < width_of(type); ++plane)
    found = adler_after_repeats(found, 0, count);
  if (found != adler) return std::nullopt;
  return values_in(planes, type, count);
}

}  // namespace parlour
