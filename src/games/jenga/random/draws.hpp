// The random numbers of jenga.random. They are frozen: a seed keeps its values in every release.
//
// A tower draws a 32-bit side number for each row, and a 32-bit pick number for each turn. The
// leading bits, which nearly always settle the choice, come from a cheap generator that 64
// consecutive towers share. The trailing bits come from Philox, which needs no state, so a kernel
// computes them only for the rare choice that is still open.
#pragma once

#include <bit>

#include "core/philox.hpp"

namespace parlour::jenga {

inline constexpr int towers_per_group = 64;
inline constexpr int leading_side_bits = 12;
inline constexpr int leading_pick_bits = 16;

enum Stream : uint8_t { group_sides, tower_sides, group_picks, tower_picks };

// Chris Doty-Humphrey's Small Fast Chaotic generator, which NumPy has as SFC64.
struct Sfc64 {
  // Philox fills the whole state, so the generator needs no warming up.
  static Sfc64 of_group(const StreamKey& key, int64_t group, Stream stream) {
    const RandomWords first = key.words(group, stream, 0);
    const RandomWords second = key.words(group, stream, 1);
    const auto join = [](uint32_t low, uint32_t high) { return uint64_t{high} << 32 | low; };
    return {join(first[0], first[1]), join(first[2], first[3]), join(second[0], second[1])};
  }

  uint64_t next() {
    const uint64_t word = a + b + counter++;
    a = b ^ (b >> 11);
    b = c + (c << 3);
    c = std::rotl(c, 24) + word;
    return word;
  }

  uint64_t a = 0;
  uint64_t b = 0;
  uint64_t c = 0;
  uint64_t counter = 1;
};

inline uint32_t side_number(const StreamKey& key, int64_t tower, int64_t row, uint32_t leading) {
  const uint32_t trailing = key.words(tower, tower_sides, static_cast<uint32_t>(row))[0];
  return leading << (32 - leading_side_bits) | trailing >> leading_side_bits;
}

inline uint32_t pick_number(const StreamKey& key, int64_t tower, int64_t turn, uint32_t leading) {
  const uint32_t trailing = key.words(tower, tower_picks, static_cast<uint32_t>(turn))[0];
  return leading << (32 - leading_pick_bits) | trailing >> leading_pick_bits;
}

// Slot 0 or 2: the side that a row loses first, if it loses one. Only a replay shows it.
inline int first_side_slot(const StreamKey& key, int64_t tower, int64_t row) {
  return key.words(tower, tower_sides, static_cast<uint32_t>(row))[1] % 2 == 0 ? 0 : 2;
}

// The numbers of one tower, in order.
class TowerDraws {
 public:
  TowerDraws(const StreamKey& key, int64_t tower)
      : key_(key),
        tower_(tower),
        sides_(Sfc64::of_group(key, tower / towers_per_group, group_sides)),
        picks_(Sfc64::of_group(key, tower / towers_per_group, group_picks)) {}

  // Each of 12 words gives one bit to every tower of the group.
  uint32_t next_side_number() {
    uint32_t leading = 0;
    for (int bit = 0; bit < leading_side_bits; ++bit) {
      leading = 2 * leading + low_half(sides_.next() >> place()) % 2;
    }
    return side_number(key_, tower_, row_++, leading);
  }

  // Each of 16 words gives 16 bits to four towers of the group.
  uint32_t next_pick_number() {
    uint32_t leading = 0;
    for (int word = 0; word < 16; ++word) {
      const auto bits = static_cast<uint16_t>(picks_.next() >> (place() / 16 * 16));
      if (word == place() % 16) leading = bits;
    }
    return pick_number(key_, tower_, turn_++, leading);
  }

 private:
  int64_t place() const { return tower_ % towers_per_group; }

  StreamKey key_;
  int64_t tower_;
  Sfc64 sides_;
  Sfc64 picks_;
  int64_t row_ = 0;
  int64_t turn_ = 0;
};

}  // namespace parlour::jenga
