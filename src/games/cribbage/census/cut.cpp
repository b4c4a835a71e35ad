#include "games/cribbage/census/cut.hpp"

#include <algorithm>
#include <cmath>

#include "games/cribbage/parameters.hpp"
#include "study/plan.hpp"

namespace parlour::cribbage {
namespace {

// The poorer holdings that a table of successors would cover.
int64_t nominal_states(Fraction multiplier, int64_t total) {
  const auto most_won = Stakes{multiplier}.grown<int128_t>(total / 2);
  if (most_won < total) return total / 2 + 1 - (total - static_cast<int64_t>(most_won));
  return static_cast<int64_t>((int128_t{total} * multiplier.denominator - 1) /
                              multiplier.numerator);
}

}  // namespace

TotalCut::TotalCut(Fraction multiplier, int64_t total) {
  if (multiplier == Fraction{2}) {
    // Factoring takes about the fourth root of the total in steps, and less for the largest.
    part_nanoseconds = std::min(500 + 20 * std::sqrt(std::sqrt(static_cast<double>(total))), 15e4);
    return;
  }
  if (!multiplier.is_whole() && total > largest_uncut_fraction_total && multiplier > Fraction{2}) {
    int digits = 0;
    for (int128_t rest = total; rest > 0; ++digits) {
      rest = rest * multiplier.denominator / multiplier.numerator;
    }
    part_games = std::clamp(digits - 24, 0, 30);
    part_nanoseconds = 500 + std::ldexp(20, digits - part_games);
    return;
  }
  if (!multiplier.is_whole()) {
    const auto states = static_cast<double>(nominal_states(multiplier, total));
    part_nanoseconds = 100 + states * (states < 1e6 ? 6 : 20);
    return;
  }
  const int64_t base = multiplier.numerator;
  while (total % base == 0) total /= base;
  int digits = 0;
  for (int64_t rest = total; rest > 0; rest /= base) ++digits;
  // A total next to a power of m has survivors in most progressions, each with a cycle to play.
  part_games = std::max(digits - 23, 0);
  const double progressions = std::ldexp(1, digits - 1 - part_games);
  const bool suits_lanes = digits >= 4 && int128_t{base} * total <= int64_t{1} << 53;
  part_nanoseconds = suits_lanes ? 300 + progressions : 30 + 15 * progressions;
}

CensusCut::CensusCut(const Sweep& sweep) {
  const Axis& multipliers = sweep.axis(keys::multiplier);
  const int64_t greatest = sweep.axis(keys::total).greatest().numerator;
  double dearest = 0;
  int64_t most_parts = 1;
  for (int64_t i = 0; i < multipliers.size(); ++i) {
    // A multiple of a whole multiplier is cheaper than its neighbours.
    for (const int64_t total : {greatest, std::max<int64_t>(greatest - 1, 2)}) {
      const TotalCut cut(multipliers.fraction(i), total);
      dearest = std::max(dearest, cut.nanoseconds());
      most_parts = std::max(most_parts, cut.parts());
    }
  }
  // Splitting takes a table entry for each point of the sweep.
  splits_totals = most_parts > 1 && sweep.points() <= 100'000;
  // A small sweep gets short blocks, to share among threads, and a large one long blocks, since
  // each is also a chunk of the file.
  const double block = std::clamp(dearest * static_cast<double>(sweep.points()) / 1000, 1e7, 3e8);
  most_points = std::min(static_cast<int64_t>(block / dearest), Plan::usual_chunk_size);
}

}  // namespace parlour::cribbage
