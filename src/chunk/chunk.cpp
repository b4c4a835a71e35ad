// HDF5 compresses on one thread with zlib, so workers do its filters' job themselves, with ISA-L.
// The shuffle filter gathers byte k of every value into plane k. Most planes of a wide type hold
// one byte throughout, usually 0, and those are never made: the others are deflated in pieces
// that end on a byte boundary, so a ready-made piece can stand for such a plane, whose effect on
// Adler-32 has a closed form.
#include "chunk/chunk.hpp"

#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <map>
#include <memory>
#include <stdexcept>
#include <utility>
#include <vector>

#include "chunk/byte_planes.hpp"
#include "chunk/digest.hpp"

namespace parlour {
namespace {

class Deflater {
 public:
  // Appends deflate blocks that refer to nothing before them, and do not end the stream.
  void append(std::span<const uint8_t> plane, std::string& stream) {
    room_.resize(std::max(room_.size(), plane.size() + plane.size() / 1024 + 1024));
    isal_deflate_stateless_init(state_.get());
    state_->level = 1;
    state_->level_buf = tables_.data();
    state_->level_buf_size = ISAL_DEF_LVL1_DEFAULT;
    state_->flush = FULL_FLUSH;
    state_->next_in = const_cast<uint8_t*>(plane.data());  // ISA-L only reads it
    state_->avail_in = static_cast<uint32_t>(plane.size());
    state_->next_out = room_.data();
    state_->avail_out = static_cast<uint32_t>(room_.size());
    if (isal_deflate_stateless(state_.get()) != COMP_OK) throw std::logic_error("deflate failed");
    stream.append(reinterpret_cast<const char*>(room_.data()), state_->total_out);
  }

  void append_repeated(uint8_t byte, int64_t count, std::string& stream) {
    std::string& piece = repeats_[{byte, count}];
    if (piece.empty()) append(std::vector<uint8_t>(count, byte), piece);
    stream += piece;
  }

 private:
  std::unique_ptr<isal_zstream> state_ = std::make_unique<isal_zstream>();
  std::vector<uint8_t> tables_ = std::vector<uint8_t>(ISAL_DEF_LVL1_DEFAULT);
  std::vector<uint8_t> room_;
  std::map<std::pair<uint8_t, int64_t>, std::string> repeats_;
};

uint32_t adler_after_repeats(uint32_t adler, uint8_t byte, int64_t count) {
  constexpr int64_t modulus = 65521;
  const int64_t sum = adler & 0xffff;
  const int64_t sum_of_sums =
      (adler >> 16) + count * sum + count * (count + 1) / 2 % modulus * byte;
  return static_cast<uint32_t>(sum_of_sums % modulus << 16 | (sum + count * byte) % modulus);
}

uint32_t adler_after(uint32_t adler, std::span<const uint8_t> bytes) {
  constexpr size_t stretch = 1024;
  size_t done = 0;
  for (size_t at = 0; at + stretch <= bytes.size(); at += stretch) {
    if (!is_one_byte_throughout(std::as_bytes(bytes.subspan(at, stretch)))) continue;
    if (done < at) adler = isal_adler32(adler, &bytes[done], at - done);
    adler = adler_after_repeats(adler, bytes[at], stretch);
    done = at + stretch;
  }
  return isal_adler32(adler, bytes.data() + done, bytes.size() - done);
}

// HDF5's variant: big-endian 16-bit words, and a sum that is a multiple of 65535 is 65535. The
// words of a short stretch are summed with their weights, which the compiler vectorises.
uint32_t fletcher32(std::string_view bytes) {
  constexpr size_t most_without_overflow = 256;
  const auto reduced = [](uint64_t sum) { return sum == 0 ? 0 : (sum - 1) % 65535 + 1; };
  uint64_t sum = 0;
  uint64_t sum_of_sums = 0;
  while (bytes.size() > 1) {
    const auto words = static_cast<uint16_t>(std::min(bytes.size() / 2, most_without_overflow));
    uint32_t plain = 0;
    uint32_t weighted = 0;
    uint16_t weight = words;
    for (size_t i = 0; i < words; ++i, --weight) {
      const auto word = static_cast<uint16_t>(static_cast<uint8_t>(bytes[2 * i]) << 8 |
                                              static_cast<uint8_t>(bytes[2 * i + 1]));
      plain += word;
      weighted += uint32_t{word} * weight;
    }
    sum_of_sums = reduced(sum_of_sums + words * sum + weighted);
    sum = reduced(sum + plain);
    bytes.remove_prefix(size_t{2} * words);
  }
  if (!bytes.empty()) {
    sum = reduced(sum + (uint64_t{static_cast<uint8_t>(bytes[0])} << 8));
    sum_of_sums = reduced(sum_of_sums + sum);
  }
  return static_cast<uint32_t>(sum_of_sums << 16 | sum);
}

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

std::string filtered(const Values& values, CommonBits bits, int width, int64_t chunk_size) {
  thread_local Deflater deflater;
  thread_local std::string stream;  // keeps its room, so that only the result is allocated
  if (size_of(values) < chunk_size) bits.in_all = 0;

  stream = "\x78\x01";  // zlib's header
  uint32_t adler = 1;
  const auto varies = [&](int byte) {
    return byte < width && static_cast<uint8_t>((bits.in_some ^ bits.in_all) >> 8 * byte) != 0;
  };
  for (int byte = 0, end = 1; byte < width; byte = end++) {
    if (varies(byte)) {
      while (chunk_size < least_plane_alone && varies(end)) ++end;
      const std::span<const uint8_t> planes = planes_of(values, byte, end, chunk_size);
      deflater.append(planes, stream);
      adler = adler_after(adler, planes);
    } else {
      const auto repeated = static_cast<uint8_t>(bits.in_some >> 8 * byte);
      deflater.append_repeated(repeated, chunk_size, stream);
      adler = adler_after_repeats(adler, repeated, chunk_size);
    }
  }
  stream.append({'\x03', '\x00'});  // an empty last block
  for (int shift = 24; shift >= 0; shift -= 8) stream += static_cast<char>(adler >> shift);
  const uint32_t checksum = fletcher32(stream);
  for (int shift = 0; shift < 32; shift += 8) stream += static_cast<char>(checksum >> shift);
  return stream;
}

}  // namespace

void make_chunks(const Array& array, int64_t first, const Values& values,
                 const std::function<void(Chunk&&)>& take) {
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
