// How a table holds its values. It is filled from pile 0 upwards, and other threads may read the
// earlier piles meanwhile.
#pragma once

#include <algorithm>
#include <bit>
#include <span>
#include <vector>

#include "core/state.hpp"
#include "core/zeros.hpp"
#include "games/take/table/shape.hpp"

namespace parlour::take {

// The opposite of bytes_of_bits(), for eight bytes.
inline uint8_t bits_of_bytes(uint64_t bytes) {
  static_assert(std::endian::native == std::endian::little);
  return static_cast<uint8_t>(bytes * 0x0102040810204080 >> 56);
}

// A bit for each number from -64 on. Those below 0 are clear, and so are some past the end.
class Bits {
 public:
  explicit Bits(int64_t size) : words_(size / 64 + 4) {}

  uint64_t* words() { return words_.data() + 1; }
  const uint64_t* words() const { return words_.data() + 1; }
  bool has(int64_t number) const { return (words()[number >> 6] >> (number & 63) & 1) != 0; }
  void set(int64_t number) { words()[number >> 6] |= uint64_t{1} << (number & 63); }

  // Those of `first` and the next 63 numbers.
  uint64_t word_from(int64_t first) const {
    const uint64_t* const word = words() + (first >> 6);
    return word[0] >> (first & 63) | word[1] << 1 << (63 - (first & 63));
  }

  int64_t count(Range numbers) const;

 private:
  Zeros<uint64_t> words_;
};

struct WinsValues {
  explicit WinsValues(const TableShape& shape) : losers(shape.size) {}

  // 1 where the player to move wins.
  int at(int64_t position) const { return losers.has(position) ? 0 : 1; }
  void read(int64_t first, std::span<int8_t> values) const;
  // For a multiple of 64 piles.
  void append(std::span<const uint16_t> values);
  void visit(State& state) {
    state(filled);
    state(std::span(losers.words(), filled / 64));
  }

  Bits losers;
  int64_t filled = 0;  // whole words, so it may pass the table's size
};

// A pile's code is its Grundy value + 1, so that the piles below 0 have a code of their own. The
// high bytes lie apart, and take no memory until a code needs one.
class GrundyValues {
 public:
  // So many piles can be read below 0, and appended past the table's size.
  static constexpr int64_t margin = 64;

  explicit GrundyValues(const TableShape& shape);

  int at(int64_t position) const {
    return (low_bytes()[position] | (is_wide() ? high_bytes()[position] << 8 : 0)) - 1;
  }
  void read(int64_t first, std::span<int32_t> values) const;
  // A bit for each of the 64 piles from `first` on whose value is 0.
  uint64_t zeros_from(int64_t first) const;
  const uint8_t* low_bytes() const { return low_.data() + margin; }
  const uint8_t* high_bytes() const { return high_.data() + margin; }
  bool is_wide() const { return greatest_code() > 255; }
  int greatest_code() const { return static_cast<int>(first_piles.size()); }

  // The system supplies a page when it is first written, which another thread may so wait for.
  void make_room_at(int64_t later_position) { low_[margin + later_position] = 0; }
  void append(std::span<const uint16_t> values) {
    uint8_t* const low = &low_[margin + filled];
    uint16_t greatest = 0;
    for (size_t i = 0; i < values.size(); ++i) {
      low[i] = static_cast<uint8_t>(values[i] + 1);
      greatest = std::max(greatest, values[i]);
    }
    if (greatest >= std::min(greatest_code(), 255)) append_high_values(values, greatest);
    filled += std::ssize(values);
  }
  void visit(State& state);

  int64_t filled = 0;
  std::vector<int64_t> first_piles;  // of each value so far

 private:
  void append_high_values(std::span<const uint16_t> values, int greatest);

  Zeros<uint8_t> low_;
  Zeros<uint8_t> high_;
};

}  // namespace parlour::take
