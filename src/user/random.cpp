// Normal variates by Marsaglia's polar method. The logarithm is a series of our own, since that of
// libm differs between machines in its last bit. Frozen, like every random stream.
#include <cmath>
#include <numbers>
#include <parlour/study.hpp>

namespace parlour::user {
namespace {

// With a mantissa m from 0.707 to 1.414, ln(m) is 2 atanh((m - 1) / (m + 1)). The even and odd
// terms of that series are summed apart, so that neither waits for the other.
double logarithm(double number) {
  const auto bits = std::bit_cast<std::int64_t>(number);
  const std::int64_t exponent = (bits - std::bit_cast<std::int64_t>(std::numbers::sqrt2 / 2)) >> 52;
  const auto mantissa = std::bit_cast<double>(bits - (exponent << 52));
  const double ratio = (mantissa - 1) / (mantissa + 1);
  const double square = ratio * ratio;
  const double fourth = square * square;
  double even = 0;
  double odd = 0;
#pragma GCC unroll 5
  for (int power = 16; power >= 0; power -= 4) {
    even = even * fourth + 1.0 / (power + 1);
    odd = odd * fourth + 1.0 / (power + 3);
  }
  return static_cast<double>(exponent) * std::numbers::ln2 + 2 * ratio * (even + square * odd);
}

}  // namespace

Random::Normals Random::two_normals(std::uint64_t counter) {
  Random random;
  random.counter_ = counter;
  for (;;) {
    const double x = 2 * random.uniform() - 1;
    const double y = 2 * random.uniform() - 1;
    const double square = x * x + y * y;
    if (square >= 1 || square == 0) continue;
    const double scale = std::sqrt(-2 * logarithm(square) / square);
    return {scale * x, scale * y, random.counter_};
  }
}

}  // namespace parlour::user
