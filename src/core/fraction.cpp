#include "core/fraction.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace parlour {

Fraction Fraction::reduced(int64_t numerator, int64_t denominator) {
  const int64_t common = std::gcd(numerator, denominator) * (denominator < 0 ? -1 : 1);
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
  const std::string top = std::to_string(numerator);
  return is_whole() ? top : top + "/" + std::to_string(denominator);
}

}  // namespace parlour
