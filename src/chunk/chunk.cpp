// HDF5 compresses on one thread with zlib, so workers do its filters' job themselves, with ISA-L.
// The shuffle filter gathers byte k of every value into plane k. Most planes of a wide type are all
// zeros, and those are never made: each plane is deflated by itself, ending on a byte boundary, so
// a ready-made piece can stand for a plane of zeros, whose effect on Adler-32 has a closed form.
#include "chunk/chunk.hpp"

#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <map>
#include <memory>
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

  void append_zeros(int64_t count, std::string& stream) {
    std::string& piece = zeros_[count];
    if (piece.empty()) append(std::vector<uint8_t>(count), piece);
    stream += piece;
  }

 private:
  std::unique_ptr<isal_zstream> state_ = std::make_unique<isal_zstream>();
  std::vector<uint8_t> tables_ = std::vector<uint8_t>(ISAL_DEF_LVL1_DEFAULT);
  std::vector<uint8_t> room_;
  std::map<int64_t, std::string> zeros_;
};

uint32_t adler_after_zeros(uint32_t adler, int64_t count) {
  const uint32_t sum = adler & 0xffff;
  return static_cast<uint32_t>(((adler >> 16) + count * sum) % 65521) << 16 | sum;
}

// HDF5's variant: big-endian 16-bit words, and a sum that is a multiple of 65535 is 65535.
uint32_t fletcher32(std::string_view bytes) {
  const auto reduced = [](uint64_t sum) { return sum == 0 ? 0 : (sum - 1) % 65535 + 1; };
  const auto byte = [&](size_t at) { return uint64_t{static_cast<uint8_t>(bytes[at])}; };
  uint64_t sum = 0;
  uint64_t sum_of_sums = 0;
  const auto add_word = [&](uint64_t word) {
    sum += word;
    sum_of_sums += sum;
  };
  for (size_t at = 0; at < bytes.size();) {
    const size_t end = std::min(bytes.size(), at + (size_t{1} << 20));
    for (; at + 1 < end; at += 2) add_word(byte(at) << 8 | byte(at + 1));
    if (at < end) {
      add_word(byte(at) << 8);
      ++at;
    }
    sum = reduced(sum);
    sum_of_sums = reduced(sum_of_sums);
  }
  return static_cast<uint32_t>(sum_of_sums << 16 | sum);
}

// `used_bits` has a bit set wherever some value has.
std::string filtered(const Values& values, uint64_t used_bits, int width, int64_t chunk_size) {
  thread_local Deflater deflater;
  thread_local std::vector<uint8_t> plane;
  plane.resize(chunk_size);
  std::fill(plane.begin() + size_of(values), plane.end(), 0);  // pads a chunk at an edge

  std::string stream = "\x78\x01";  // zlib's header
  uint32_t adler = 1;
  for (int byte = 0; byte < width; ++byte) {
    if ((used_bits >> 8 * byte & 0xff) == 0) {
      deflater.append_zeros(chunk_size, stream);
      adler = adler_after_zeros(adler, chunk_size);
    } else {
      copy_byte_plane(values, byte, plane.data());
      deflater.append(plane, stream);
      adler = isal_adler32(adler, plane.data(), plane.size());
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
    const uint64_t used_bits = bits_in_use(part);
    if (used_bits == 0) continue;
    take({index, value_sum(part, positions.begin),
          filtered(part, used_bits, width_of(array.declared->type), array.chunks.tile_size())});
  }
}

}  // namespace parlour
