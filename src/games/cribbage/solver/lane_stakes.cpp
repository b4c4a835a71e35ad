#include "games/cribbage/solver/lane_stakes.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace parlour::cribbage {

LongStakes::LongStakes(const Stakes& stakes) : rough(stakes) {
  const auto numerator = static_cast<double>(stakes.multiplier.numerator);
  const auto denominator = static_cast<double>(stakes.multiplier.denominator);
  rest_of_ratio = std::fma(-rough.ratio, denominator, numerator) / denominator;
}

WideStakes::WideStakes(const Stakes& stakes, int64_t largest_total)
    : denominator(stakes.multiplier.denominator),
      whole(stakes.multiplier.numerator / denominator),
      rest(stakes.multiplier.numerator % denominator),
      offset(stakes.rounding_offset()),
      scaled_rest(static_cast<uint64_t>((uint128_t{rest} << 64) / denominator)),
      scaled_offset(static_cast<uint64_t>((uint128_t{offset} << 64) / denominator)) {
  const uint128_t harmless =
      ((uint128_t{denominator} << 63) - offset - 1) / stakes.multiplier.numerator;
  ruinous = static_cast<int64_t>(std::min<uint128_t>(harmless, largest_amount)) + 1;
  if (denominator == 1) return;
  // Rounding both scaled fractions up then adds less than 1 / denominator.
  const bool has_room = uint128_t(largest_total / 2 + 1) * denominator >> 64 == 0;
  quotient = has_room ? Quotient::direct : Quotient::checked;
}

// Winnings depend only on which side the multiplier is of each fraction whose denominator is the
// holding, or twice the holding. Euclid's algorithm closes in on it, and the first step past those
// denominators is on the same side of them all.
Stakes shortened(const Stakes& stakes, int64_t largest_total) {
  const int64_t limit = std::max<int64_t>(largest_total, 1);
  if (stakes.multiplier.denominator <= limit) return stakes;
  auto [dividend, divisor] = stakes.multiplier;
  Fraction earlier{1, 0};
  Fraction last{dividend / divisor, 1};
  while (last.denominator <= limit) {
    dividend = std::exchange(divisor, dividend % divisor);
    const int64_t steps =
        std::min(dividend / divisor, (limit - earlier.denominator) / last.denominator + 1);
    earlier = std::exchange(last, {earlier.numerator + steps * last.numerator,
                                   earlier.denominator + steps * last.denominator});
  }
  return {last, stakes.rounding};
}

}  // namespace parlour::cribbage
