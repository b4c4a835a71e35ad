#include "core/fraction.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>

namespace parlour {
namespace {

// Stein's method. Every point of a fractional axis needs it, and std::gcd takes four times as long,
// since it branches on which number is greater.
int64_t common_divisor(int64_t a, int64_t b) {
  if (a == 0) return b;
  const int twos = std::countr_zero(static_cast<uint64_t>(a | b));
  a >>= std::countr_zero(static_cast<uint64_t>(a));
  b >>= std::countr_zero(static_cast<uint64_t>(b));
  while (a != b) {
    const int64_t difference = a - b;
    b = std::min(a, b);
    a = std::abs(difference) >> std::countr_zero(static_cast<uint64_t>(difference));
  }
  return a << twos;
}

}  // namespace

Fraction Fraction::reduced(int64_t numerator, int64_t denominator) {
  const int64_t common =
      common_divisor(std::abs(numerator), std::abs(denominator)) * (denominator < 0 ? -1 : 1);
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

std::string Fraction::text() const {
  if (is_whole()) return fmt::to_string(numerator);
  return fmt::format(FMT_COMPILE("{}/{}"), numerator, denominator);
}

}  // namespace parlour
