#include "games/cribbage/random/undecided.hpp"

#include <algorithm>
#include <cmath>

#include "games/cribbage/parameters.hpp"

namespace parlour::cribbage {
namespace {

// The chance that two amounts from 1 to `most` add up to at most `total`, for a total up to twice
// `most`.
double chance_of_total_up_to(int128_t total, int64_t most) {
  const auto share_of_corner = [&](int128_t side) {
    const int128_t pairs = side * (side + 1) / 2;
    return static_cast<double>(pairs) / static_cast<double>(int128_t{most} * most);
  };
  return total <= most ? share_of_corner(total - 1) : 1 - share_of_corner(2 * most - total);
}

}  // namespace

// Below doubling, only totals up to 2 / (2 - m) can end. The share of all starts that have such a
// total is known exactly, and bounds the share that end.
int64_t starts_that_may_end(const Sweep& sweep, int64_t point, int64_t undecided, int64_t starts) {
  if (undecided == 0) return 0;
  const Fraction m = sweep.at(keys::multiplier, point);
  if (m > Fraction{2}) return undecided;
  const int128_t twice = 2 * int128_t{m.denominator};
  const int128_t largest_total = twice / (twice - m.numerator);
  // A start's games and period add up to at most its total, so it was decided.
  if (largest_total <= sweep.setting(keys::max_games)) return 0;
  const int64_t most = sweep.at(keys::max_amount, point);
  const double share = chance_of_total_up_to(std::min<int128_t>(largest_total, 2 * most), most);
  return std::min<int64_t>(undecided, std::llround(share * static_cast<double>(starts)));
}

}  // namespace parlour::cribbage
