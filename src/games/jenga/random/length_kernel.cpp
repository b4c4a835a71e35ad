// Game lengths without playing the games.
//
// Say the lowest n rows yield T blocks between them: two from a row that loses a side first, and
// one from a row that loses its centre. Those T turns make R + floor(T/3) rows playable, so
// whatever the order of play, the game ends with the least n for which that is no more than n. If
// a row costs 1 for a side and 2 for a centre, the cost of n rows is 3n - T, and the game ends when
// it reaches 3R - 2. It then has 3n - (3R - 2) turns, or one fewer if the cost went over by 1.
//
// The cost is a binary counter with a plane for each digit, started so that it overflows just then.
#include "games/jenga/random/tallies.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "games/jenga/random/length_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "games/jenga/random/planes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace parlour::jenga::HWY_NAMESPACE {
namespace {

constexpr int most_cost_digits = std::bit_width(uint64_t{3 * most_rows_for_lengths});

void tally_plane(const RandomPoint& point, Range towers, int64_t offset, LengthTally lengths) {
  Plane playing = first_towers(towers.size());
  if (point.rows == 0) return record_endings(playing, 0, offset, lengths);

  const int64_t final_cost = 3 * point.rows - 2;
  const auto digits = static_cast<int>(std::bit_width(static_cast<uint64_t>(final_cost)));
  PlaneWords cost[most_cost_digits];
  for (int digit = 0; digit < digits; ++digit) {
    cost[digit].store(hn::Set(groups, (-final_cost >> digit & 1) != 0 ? ~uint64_t{0} : 0));
  }

  Generators generators;
  generators.seed(point.key, group_sides, towers);
  for (int64_t row = 0;; ++row) {
    const Plane sides = draw_sides(point, generators, towers.begin, row, playing);
    Plane carry = hn::AndNot(hn::AndNot(cost[0].load(), sides), playing);
    const Plane odd = hn::Xor(cost[0].load(), sides);
    cost[0].store(odd);
    for (int digit = 1; digit < digits; ++digit) {
      const Plane before = cost[digit].load();
      cost[digit].store(hn::Xor(before, carry));
      carry = hn::And(before, carry);
    }
    if (is_empty(carry)) continue;

    const int64_t turns = 3 * (row + 1) - final_cost;
    record_endings(hn::AndNot(odd, carry), turns, offset, lengths);
    record_endings(hn::And(odd, carry), turns - 1, offset, lengths);
    playing = hn::Xor(playing, carry);
    if (is_empty(playing)) return;
  }
}

}  // namespace

void tally_lengths(const RandomPoint& point, Range towers, LengthTally lengths) {
  for (int64_t first = towers.begin; first < towers.end; first += towers_per_plane) {
    tally_plane(point, {first, towers.end}, first - towers.begin, lengths);
  }
}

}  // namespace parlour::jenga::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace parlour::jenga {
HWY_EXPORT(tally_lengths);

void tally_lengths(const RandomPoint& point, Range towers, LengthTally lengths) {
  HWY_DYNAMIC_DISPATCH(tally_lengths)(point, towers, lengths);
}

}  // namespace parlour::jenga
#endif
