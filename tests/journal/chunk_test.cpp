#include "chunk/chunk.hpp"

#include <gtest/gtest.h>

#include "chunk/digest.hpp"
#include "chunk/unpack.hpp"
#include "support/each_simd_target.hpp"

namespace parlour {
namespace {

std::string packed(const Values& values, Type type) {
  const Dataset declared{"values", type};
  const int64_t size = size_of(values);
  const Array array{declared.name, &declared, {}, {size}, Tiling({size}, size)};
  std::string bytes;
  make_chunks(array, 0, values, [&](const Chunk& chunk) { bytes = chunk.bytes; });
  return bytes;
}

std::vector<int64_t> bits_in(const Values& values) {
  std::vector<int64_t> bits;
  const auto copy = [&]<class Element>(std::span<const Element> elements) {
    if constexpr (std::is_integral_v<Element>) bits.assign(elements.begin(), elements.end());
    if constexpr (std::is_same_v<Element, double>)
      std::ranges::transform(elements, std::back_inserter(bits), bits_of);
  };
  std::visit(copy, values);
  return bits;
}

template <class Element>
void expect_round_trip(const std::vector<Element>& values, Type type) {
  std::string bytes = packed(values, type);
  const std::optional<Values> found = unpack_chunk(bytes, type, std::ssize(values));
  ASSERT_TRUE(found);
  EXPECT_EQ(bits_in(*found), bits_in(values));
}

TEST(Chunk, NumbersOfEveryWidthAndSignComeBack) {
  testing::on_each_simd_target([] {
    for (const int64_t size : {1, 7, 1025, 2049}) {
      for (int bits = 1; bits <= 64; ++bits) {
        std::vector<int64_t> values(size);
        for (int64_t i = 0; i < size; ++i)
          values[i] = static_cast<int64_t>(mix(i + bits) >> (64 - bits));
        values.back() = static_cast<int64_t>(~uint64_t{0} >> (64 - bits));
        expect_round_trip(values, Type::int64);
        if (bits <= 32)
          expect_round_trip(std::vector<int32_t>(values.begin(), values.end()), Type::int32);
        if (bits <= 8)
          expect_round_trip(std::vector<int8_t>(values.begin(), values.end()), Type::int8);
        expect_round_trip(std::vector<double>(values.begin(), values.end()), Type::float64);
        values.front() = -1;
        expect_round_trip(values, Type::int64);
      }
    }
  });
}

TEST(Chunk, NoDamagedByteOrWrongSizeIsTakenForValues) {
  std::vector<int32_t> values(3000);
  for (size_t i = 0; i < values.size(); ++i) values[i] = static_cast<int32_t>(i / 100 * 50);
  const std::string sound = packed(values, Type::int32);
  for (size_t at = 0; at < sound.size(); ++at) {
    std::string flipped = sound;
    flipped[at] ^= 4;
    EXPECT_FALSE(unpack_chunk(flipped, Type::int32, 3000)) << at;
    std::string cut = sound.substr(0, at);
    EXPECT_FALSE(unpack_chunk(cut, Type::int32, 3000)) << at;
  }
  std::string bytes = sound;
  EXPECT_FALSE(unpack_chunk(bytes, Type::int32, 2999));
}

}  // namespace
}  // namespace parlour
