#include "chunk/filters.hpp"

#include <isa-l/igzip_lib.h>

#include <map>
#include <memory>
#include <stdexcept>
#include <vector>

#include "chunk/byte_planes.hpp"

namespace parlour {

void append_deflated(std::span<const uint8_t> bytes, std::string& stream) {
  thread_local const auto state = std::make_unique<isal_zstream>();
  thread_local std::vector<uint8_t> tables(ISAL_DEF_LVL1_DEFAULT);
  thread_local std::vector<uint8_t> room;
  room.resize(std::max(room.size(), bytes.size() + bytes.size() / 1024 + 1024));
  isal_deflate_stateless_init(state.get());
  state->level = 1;
  state->level_buf = tables.data();
  state->level_buf_size = ISAL_DEF_LVL1_DEFAULT;
  state->flush = FULL_FLUSH;
  state->next_in = const_cast<uint8_t*>(bytes.data());  // ISA-L only reads it
  state->avail_in = static_cast<uint32_t>(bytes.size());
  state->next_out = room.data();
  state->avail_out = static_cast<uint32_t>(room.size());
  if (isal_deflate_stateless(state.get()) != COMP_OK) throw std::logic_error("deflate failed");
  stream.append(reinterpret_cast<const char*>(room.data()), state->total_out);
}

std::string_view deflated_repeats(uint8_t byte, int64_t count) {
  thread_local std::map<std::pair<uint8_t, int64_t>, std::string> made;
  std::string& piece = made[{byte, count}];
  if (piece.empty()) append_deflated(std::vector<uint8_t>(count, byte), piece);
  return piece;
}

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

}  // namespace parlour
