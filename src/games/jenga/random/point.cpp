#include "games/jenga/random/point.hpp"

#include "games/jenga/parameters.hpp"

namespace parlour::jenga {
namespace {

std::optional<SmallWeights> find_small_weights(double full_weight, Fraction side_chance) {
  const auto whole = static_cast<int>(full_weight);
  if (full_weight == whole) return SmallWeights{SmallDivisor(whole), SmallDivisor(1)};
  if (side_chance.denominator > 32) return std::nullopt;
  // Any other weight is 1 + side_chance.
  return SmallWeights{SmallDivisor(side_chance.denominator + side_chance.numerator),
                      SmallDivisor(side_chance.denominator)};
}

}  // namespace

RandomPoint::RandomPoint(int64_t starting_rows, Policy policy, Fraction side_chance,
                         StreamKey stream_key)
    : rows(starting_rows),
      full_weight(full_row_weight(policy, side_chance.to_double())),
      small_weights(find_small_weights(full_weight, side_chance)),
      side_threshold(
          static_cast<uint64_t>((int128_t{side_chance.numerator} << 32) / side_chance.denominator)),
      key(stream_key) {}

RandomPoints::RandomPoints(const Sweep& sweep)
    : layers_(sweep, keys::layers),
      rules_(sweep, keys::rules),
      policy_(sweep, keys::policy),
      side_chance_(sweep, keys::side_chance),
      streams_(PointTexts::of_streams(sweep)) {}

RandomPoint RandomPoints::at(int64_t point) {
  return {starting_rows(layers_.at(point), rules_.at(point)), policy_.at(point),
          side_chance_.at(point), StreamKey::of(streams_.at(point))};
}

}  // namespace parlour::jenga
