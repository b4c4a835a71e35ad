#include "games/take/table/values.hpp"

#include <bit>
#include <cstring>

#include "games/take/pile_stream.hpp"

namespace parlour::take {

int64_t Bits::count(Range numbers) const {
  int64_t found = 0;
  for (int64_t first = numbers.begin; first < numbers.end; first += 64) {
    found += std::popcount(word_from(first) << std::max<int64_t>(first + 64 - numbers.end, 0));
  }
  return found;
}

void WinsValues::read(int64_t first, std::span<int8_t> values) const {
  for (int64_t i = 0; i < std::ssize(values); i += 64) {
    const std::array<uint8_t, 64> bytes = bytes_of_bits(~losers.word_from(first + i));
    std::memcpy(&values[i], bytes.data(), std::min<size_t>(64, values.size() - i));
  }
}

void WinsValues::append(std::span<const uint16_t> values) {
  for (; !values.empty(); values = values.subspan(64), filled += 64) {
    uint64_t word = 0;
    for (int i = 0; i < 64; ++i) word |= uint64_t{values[i] == 0} << i;
    losers.words()[filled / 64] = word;
  }
}

// No value exceeds the number of moves.
GrundyValues::GrundyValues(const TableShape& shape)
    : low_(shape.size + 2 * margin),
      high_(shape.moves.size() < 255 ? Zeros<uint8_t>() : Zeros<uint8_t>(low_.size())) {}

void GrundyValues::read(int64_t first, std::span<int32_t> values) const {
  const uint8_t* const low = low_bytes() + first;
  for (size_t i = 0; i < values.size(); ++i) values[i] = low[i] - 1;
  if (!is_wide()) return;
  const uint8_t* const high = high_bytes() + first;
  for (size_t i = 0; i < values.size(); ++i) values[i] += high[i] << 8;
}

uint64_t GrundyValues::zeros_from(int64_t first) const {
  constexpr uint64_t ones = 0x0101010101010101;
  std::array<uint64_t, 8> low;
  std::array<uint64_t, 8> high{};
  std::memcpy(low.data(), low_bytes() + first, 64);
  if (is_wide()) std::memcpy(high.data(), high_bytes() + first, 64);
  uint64_t others = 0;
  for (int i = 0; i < 8; ++i) {
    const uint64_t unlike = (low[i] ^ ones) | high[i];
    const uint64_t is_unlike = (((unlike & 0x7F * ones) + 0x7F * ones) | unlike) >> 7 & ones;
    others |= uint64_t{bits_of_bytes(is_unlike)} << 8 * i;
  }
  return ~others;
}

// A value first comes after all the smaller ones have.
void GrundyValues::append_high_values(std::span<const uint16_t> values, int greatest) {
  first_piles.reserve(16);
  for (auto next = values.begin(); greatest_code() <= greatest;) {
    next = std::find(next, values.end(), greatest_code());
    first_piles.push_back(filled + (next - values.begin()));
  }
  if (greatest < 255) return;
  uint8_t* const high = &high_[margin + filled];
  for (size_t i = 0; i < values.size(); ++i) high[i] = static_cast<uint8_t>((values[i] + 1) >> 8);
}

void GrundyValues::visit(State& state) {
  state(filled, first_piles);
  state(low_.all().first(margin + filled), high_.all().first(is_wide() ? margin + filled : 0));
}

}  // namespace parlour::take
