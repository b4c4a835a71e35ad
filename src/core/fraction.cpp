#include "core/fraction.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <numeric>

namespace parlour {

Fraction Fraction::reduced(int64_t numerator, int64_t denominator) {
  if (numerator == 0) return {};
  if (denominator < 0) return reduced(-numerator, -denominator);
  const int twos = std::countr_zero(static_cast<uint64_t>(numerator | denominator));
  numerator >>= twos;
  denominator >>= twos;
  // Every point of a fractional axis comes here, and most are decimals, which need no gcd.
  constexpr int64_t most_fives = 7'450'580'596'923'828'125;  // 5^27
  if (most_fives % (denominator >> std::countr_zero(static_cast<uint64_t>(denominator))) == 0) {
    for (; numerator % 5 == 0 && denominator % 5 == 0; denominator /= 5) numerator /= 5;
    return {numerator, denominator};
  }
  const int64_t common = std::gcd(numerator, denominator);
  return {numerator / common, denominator / common};
}

double Fraction::nearest_double() const {
  const auto size = static_cast<uint64_t>(numerator < 0 ? -int128_t{numerator} : numerator);
  if (std::max<uint64_t>(size, denominator) <= uint64_t{1} << 53) return to_double();
  // The quotient has over 60 bits, so a remainder need only show in the last, to break a tie.
  const int shift = 64 + std::countl_zero(size | 1);
  const uint128_t scaled = uint128_t{size} << shift;
  const uint128_t quotient = scaled / denominator | (scaled % denominator != 0 ? 1 : 0);
  return std::ldexp(static_cast<double>(quotient), -shift) * (numerator < 0 ? -1 : 1);
}

void Fraction::append_to(std::string& text) const {
  const auto append = [&](int64_t part) {
    std::array<char, 20> digits;
    text.append(digits.data(),
                std::to_chars(digits.begin(), digits.end(), part).ptr - digits.data());
  };
  append(numerator);
  if (is_whole()) return;
  text += '/';
  append(denominator);
}

std::string Fraction::text() const {
  std::string text;
  append_to(text);
  return text;
}

}  // namespace parlour
