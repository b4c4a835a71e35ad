// The random numbers of one tower: xoshiro128++ (Blackman and Vigna, "Scrambled linear pseudorandom
// number generators", 2021) from a state that Philox draws, at a third of Philox's cost a word.
//
// Normal variates are Box and Muller's. Logarithms and sines differ from one libm to the next, so
// both come from their series, in single-precision operations that IEEE 754 fixes to the bit.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <numbers>
#include <utility>

#include "core/philox.hpp"

namespace parlour::jenga::physical {

// Coefficients of even powers, the highest first. The terms left out are below 3e-8.
using Series = std::array<float, 5>;
inline constexpr Series atanh_series{1.F / 9, 1.F / 7, 1.F / 5, 1.F / 3, 1};  // atanh(x) / x
inline constexpr Series sine_series{1.F / 362880, -1.F / 5040, 1.F / 120, -1.F / 6, 1};  // sin / x
inline constexpr Series cosine_series{1.F / 40320, -1.F / 720, 1.F / 24, -1.F / 2, 1};

inline constexpr int32_t root_half_bits =
    0x3F3504F3;  // of the float nearest the square root of 1/2
inline constexpr float two_ln2 = 2 * std::numbers::ln2_v<float>;
inline constexpr float angle_step = std::numbers::pi_v<float> * 0x1p-33F;

inline float sum_series(const Series& series, float square) {
  float sum = series[0];
  for (size_t term = 1; term < series.size(); ++term) sum = sum * square + series[term];
  return sum;
}

// Two independent standard normal variates, which reach 6.66.
inline std::array<float, 2> normal_pair(uint32_t radius_word, uint32_t angle_word) {
  // The uniform number is 2^(exponent - 31) * mantissa, with a mantissa from 0.707 to 1.414.
  const auto bits = std::bit_cast<int32_t>(static_cast<float>(radius_word >> 1) + 0.5F);
  const int32_t exponent = (bits - root_half_bits) >> 23;
  const auto mantissa = std::bit_cast<float>(bits - (exponent << 23));
  const float ratio = (mantissa - 1) / (mantissa + 1);  // ln(mantissa) is 2 atanh(ratio)
  const float radius = std::sqrt(static_cast<float>(31 - exponent) * two_ln2 -
                                 4 * ratio * sum_series(atanh_series, ratio * ratio));

  // An angle within 45 degrees of the x axis; the two lowest bits pick the quarter of the circle.
  const float angle = static_cast<float>(static_cast<int32_t>(angle_word)) * angle_step;
  const float cosine = sum_series(cosine_series, angle * angle);
  const float sine = angle * sum_series(sine_series, angle * angle);
  const float signed_radius = (angle_word & 1) != 0 ? -radius : radius;
  std::array<float, 2> pair{signed_radius * cosine, signed_radius * sine};
  if ((angle_word & 2) != 0) std::swap(pair[0], pair[1]);
  return pair;
}

// One of 0..count-1.
inline int choice_of(uint32_t word, int64_t count) {
  return static_cast<int>((word * count) >> 32);
}

class TowerRandom {
 public:
  explicit TowerRandom(const RandomWords& state) : state_(state) {}
  TowerRandom(const StreamKey& key, int64_t tower, uint32_t stream = 0)
      : state_(key.words(tower, stream, 0)) {}

  uint32_t word() {
    auto& [a, b, c, d] = state_;
    const uint32_t result = std::rotl(a + d, 7) + a;
    const uint32_t shifted = b << 9;
    c ^= a;
    d ^= b;
    b ^= c;
    a ^= d;
    c ^= shifted;
    d = std::rotl(d, 11);
    return result;
  }

  int below(int64_t count) { return choice_of(word(), count); }

  std::array<float, 2> normals(float sd) {
    const uint32_t radius_word = word();
    const auto [first, second] = normal_pair(radius_word, word());
    return {sd * first, sd * second};
  }

 private:
  RandomWords state_;
};

}  // namespace parlour::jenga::physical
