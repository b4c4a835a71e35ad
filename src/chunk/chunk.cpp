// HDF5 compresses on one thread with zlib, so workers do its filters' job themselves, with ISA-L.
// The shuffle filter gathers byte k of every value into plane k. Most planes of a wide type hold
// one byte throughout, usually 0, and those are never made: the others are deflated in pieces
// that end on a byte boundary, so a ready-made piece can stand for such a plane, whose effect on
// Adler-32 has a closed form.
#include "chunk/chunk.hpp"

#include <algorithm>
#include <map>
#include <memory>
#include <stdexcept>
#include <utility>
#include <vector>

#include "chunk/byte_planes.hpp"
#include "chunk/digest.hpp"
#include "chunk/filters.hpp"

namespace parlour {
namespace {

// Those of bytes first..end-1. They last until more are asked for. A chunk at an edge is padded
// with zeros.
std::span<const uint8_t> planes_of(const Values& values, int first, int end, int64_t chunk_size) {
  const auto* bytes = std::get_if<std::span<const int8_t>>(&values);
  if (bytes != nullptr && end == 1 && std::ssize(*bytes) == chunk_size) {
    return {reinterpret_cast<const uint8_t*>(bytes->data()), bytes->size()};
  }
  thread_local std::vector<uint8_t> planes;
  planes.resize((end - first) * chunk_size);
  for (int byte = first; byte < end; ++byte) {
    uint8_t* const plane = &planes[(byte - first) * chunk_size];
    copy_byte_plane(values, byte, plane);
    std::fill(plane + size_of(values), plane + chunk_size, 0);
  }
  return planes;
}

// Each piece has its own Huffman codes, and finding them takes longer than deflating a shorter
// plane.
constexpr int64_t least_plane_alone = 2048;

// They last until this thread packs another.
std::string_view filtered(const Values& values, CommonBits bits, int width, int64_t chunk_size) {
  thread_local std::string stream;
  if (size_of(values) < chunk_size) bits.in_all = 0;

  stream = zlib_header;
  uint32_t adler = 1;
  const auto varies = [&](int byte) {
    return byte < width && static_cast<uint8_t>((bits.in_some ^ bits.in_all) >> 8 * byte) != 0;
  };
  for (int byte = 0, end = 1; byte < width; byte = end++) {
    if (varies(byte)) {
      while (chunk_size < least_plane_alone && varies(end)) ++end;
      const std::span<const uint8_t> planes = planes_of(values, byte, end, chunk_size);
      append_deflated(planes, stream);
      adler = adler_after(adler, planes);
    } else {
      const auto repeated = static_cast<uint8_t>(bits.in_some >> 8 * byte);
      stream += deflated_repeats(repeated, chunk_size);
      adler = adler_after_repeats(adler, repeated, chunk_size);
    }
  }
  stream += empty_last_block;
  for (int shift = 24; shift >= 0; shift -= 8) stream += static_cast<char>(adler >> shift);
  const uint32_t checksum = fletcher32(stream);
  for (int shift = 0; shift < 32; shift += 8) stream += static_cast<char>(checksum >> shift);
  return stream;
}

}  // namespace

void make_chunks(const Array& array, int64_t first, const Values& values,
                 const std::function<void(const Chunk&)>& take) {
  const Range filled = array.chunks_filled(first, values);
  std::vector<int64_t> float_bits;
  for (int64_t index = filled.begin; index < filled.end; ++index) {
    const Range positions = array.chunks.range(index);
    Values part = part_of(values, {positions.begin - first, positions.end - first});
    if (const auto* reals = std::get_if<std::span<const double>>(&part)) {
      float_bits.resize(reals->size());
      std::ranges::transform(*reals, float_bits.begin(), bits_of);
      part = std::span<const int64_t>(float_bits);
    }
    const CommonBits bits = common_bits(part);
    if (bits.in_some == 0) continue;
    take({index, value_sum(part, positions.begin),
          filtered(part, bits, width_of(array.declared->type), array.chunks.tile_size())});
  }
}

}  // namespace parlour
