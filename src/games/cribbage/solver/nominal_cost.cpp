#include "games/cribbage/solver/nominal_cost.hpp"

#include <bit>
#include <cmath>

namespace parlour::cribbage {
namespace {

double bits_of(int64_t number) {
  return static_cast<double>(std::bit_width(static_cast<uint64_t>(number)));
}

// Of the multiplier less a whole number, which to_double() alone could round to 0.
double distance(Fraction multiplier, int whole) {
  const int128_t excess = multiplier.numerator - int128_t{whole} * multiplier.denominator;
  return std::abs(static_cast<double>(excess)) / static_cast<double>(multiplier.denominator);
}

// About how many games one start takes to end, or to come round.
double typical_games(const Workload& work) {
  const Fraction multiplier = work.stakes.multiplier;
  const auto total = static_cast<double>(work.a + work.b);
  if (multiplier == Fraction{2}) return 1 + total / 10;
  // The poorer player first has to catch up, and log(m) is near 2(m - 1) / (m + 1).
  const double above_one = distance(multiplier, 1);
  const double catching_up = (bits_of(work.a + work.b) - bits_of(std::min(work.a, work.b))) * 0.35 *
                             (above_one + 2) / above_one;
  // A game merges two holdings, or ends play, with a chance near |m - 2|.
  const double from_two = distance(multiplier, 2);
  const double to_repeat = 1.3 * std::sqrt(total * above_one / from_two);
  const double to_end = multiplier > Fraction{2} ? multiplier.to_double() / from_two : total;
  return 1 + std::min(catching_up + std::min(to_repeat, to_end), total);
}

double doubling_nanoseconds(const Workload& work, const Detail& detail) {
  const int64_t total = work.a + work.b;
  const bool needs_factors = detail.period && total > 1 << 18;
  if (work.consecutive && !needs_factors) {
    const double writes = (detail.games ? 0.3 : 0) + (detail.period ? 0.5 : 0);
    return std::min(8.0, writes + (total <= largest_int32 ? 500 : 30000) / work.line_size);
  }
  if (!detail.period) return 8;
  const double factoring = 1500 + 2 * std::sqrt(std::sqrt(static_cast<double>(total)));
  return 25 + factoring * work.totals / work.starts;
}

// Narrow numbers fill more lanes.
double game_nanoseconds(Fraction multiplier, int64_t total) {
  const int128_t largest = int128_t{total / 2 + 1} * multiplier.numerator + multiplier.denominator;
  if (largest < int64_t{1} << 21) return 0.2;
  return largest < int64_t{1} << 50 ? 0.4 : 2;
}

double lane_nanoseconds(const Workload& work, const Detail& detail) {
  const int64_t total = work.a + work.b;
  const Fraction multiplier = work.stakes.multiplier;
  if (!detail.measures_cycles() && multiplier < Fraction{2} && total <= work.max_games) return 1;
  const double game = game_nanoseconds(multiplier, total);
  const double passes = multiplier > Fraction{2} ? 1.5 : detail.games ? 4 : 2;
  return 8 +
         game * std::min(passes * typical_games(work), 2.5 * static_cast<double>(work.max_games));
}

// The share of starts that the gaps leave to the lanes.
double share_outside_gaps(const Workload& work) {
  const double multiplier = work.stakes.multiplier.to_double();
  double share = 1;
  for (double size = work.line_size > 1 ? work.line_size : 4096; size >= 8; size /= multiplier) {
    share *= 2 / multiplier;
  }
  return share;
}

}  // namespace

double nominal_seconds(const Workload& work, const Detail& detail) {
  const Fraction multiplier = work.stakes.multiplier;
  double nanoseconds = 0;
  if (multiplier == Fraction{2}) {
    nanoseconds = doubling_nanoseconds(work, detail);
  } else if (multiplier < Fraction{2}) {
    nanoseconds = lane_nanoseconds(work, detail);
  } else {
    nanoseconds =
        (work.line_size > 1 ? 0 : 3) + lane_nanoseconds(work, detail) * share_outside_gaps(work);
  }
  return 1e-9 * nanoseconds * work.starts;
}

}  // namespace parlour::cribbage
