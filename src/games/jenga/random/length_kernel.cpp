// Game lengths without playing the games.
//
// Say the lowest n rows yield T blocks between them: two from a row that loses a side first, and
// one from a row that loses its centre. Those T turns make R + floor(T/3) rows playable, so
// whatever the order of play, the game ends with the least n for which that is no more than n. If
// a row costs 1 for a side and 2 for a centre, the cost of n rows is 3n - T, and the game ends when
// it reaches 3R - 2. It then has 3n - (3R - 2) turns, or one fewer if the cost went over by 1.
//
// The cost is a binary counter with a plane for each digit, started so that it overflows just then.
#include <algorithm>
#include <bit>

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

// The cost so far of each tower of a plane.
class Costs {
 public:
  HWY_INLINE void start(int64_t final_cost) {
    size_ =
        std::max(least_size, static_cast<int>(std::bit_width(static_cast<uint64_t>(final_cost))));
    for (int digit = 0; digit < size_; ++digit) {
      digits_[digit].store(hn::Set(groups, (-final_cost >> digit & 1) != 0 ? ~uint64_t{0} : 0));
    }
  }

  // Returns those of the `playing` towers that reach the final cost.
  HWY_INLINE Plane add_row(Plane sides, Plane playing) {
    Plane carry = hn::AndNot(hn::AndNot(odd(), sides), playing);
    digits_[0].store(hn::Xor(odd(), sides));
#pragma GCC unroll 8
    for (int digit = 1; digit < least_size; ++digit) carry = carry_into(digit, carry);
    for (int digit = least_size; digit < size_; ++digit) carry = carry_into(digit, carry);
    return carry;
  }

  // Of the towers that have just reached the final cost, those that went over.
  HWY_INLINE Plane odd() const { return digits_[0].load(); }

 private:
  // Spare digits do no harm, and a fixed number of them needs no loop.
  static constexpr int least_size = 6;

  HWY_INLINE Plane carry_into(int digit, Plane carry) {
    const Plane before = digits_[digit].load();
    digits_[digit].store(hn::Xor(before, carry));
    return hn::And(before, carry);
  }

  PlaneWords digits_[most_cost_digits];
  int size_;
};

template <int planes>
HWY_NOINLINE void tally_planes(const RandomPoint& point, Range towers, int64_t first_of_turns,
                               LengthTally lengths) {
  const int64_t final_cost = 3 * point.rows - 2;
  Plane playing[planes];
  Generators generators[planes];
  Costs costs[planes];
#pragma GCC unroll 2
  for (int plane = 0; plane < planes; ++plane) {
    playing[plane] = first_towers(towers.size() - plane * towers_per_plane);
    generators[plane].seed(point.key, group_sides, towers.begin + plane * towers_per_plane);
    costs[plane].start(final_cost);
  }

  for (int64_t row = 0;; ++row) {
    Plane sides[planes];
    draw_sides<planes>(point, generators, SideCounters(row), towers.begin, row, playing, sides);
    Plane ended[planes];
    Plane any_ended = hn::Zero(groups);
#pragma GCC unroll 2
    for (int plane = 0; plane < planes; ++plane) {
      ended[plane] = costs[plane].add_row(sides[plane], playing[plane]);
      any_ended = hn::Or(any_ended, ended[plane]);
    }
    if (is_empty(any_ended)) continue;

    const int64_t turns = 3 * (row + 1) - final_cost;
    Plane any_playing = hn::Zero(groups);
#pragma GCC unroll 2
    for (int plane = 0; plane < planes; ++plane) {
      const PlaneTowers numbers{towers.begin + plane * towers_per_plane};
      const Plane went_over = hn::And(ended[plane], costs[plane].odd());
      record_endings(hn::Xor(ended[plane], went_over), turns, numbers, first_of_turns, lengths);
      record_endings(went_over, turns - 1, numbers, first_of_turns, lengths);
      playing[plane] = hn::Xor(playing[plane], ended[plane]);
      any_playing = hn::Or(any_playing, playing[plane]);
    }
    if (is_empty(any_playing)) return;
  }
}

}  // namespace

void tally_lengths(const RandomPoint& point, Range towers, LengthTally lengths) {
  // One plane's generators are a chain of dependent steps, which leaves room for a second's.
  int64_t first = towers.begin;
  for (; towers.end - first > towers_per_plane; first += 2 * towers_per_plane) {
    tally_planes<2>(point, {first, towers.end}, towers.begin, lengths);
  }
  if (first < towers.end) tally_planes<1>(point, {first, towers.end}, towers.begin, lengths);
}

}  // namespace parlour::jenga::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace parlour::jenga {
HWY_EXPORT(tally_lengths);

void tally_lengths(const RandomPoint& point, Range towers, LengthTally lengths) {
  if (point.rows > 0) return HWY_DYNAMIC_DISPATCH(tally_lengths)(point, towers, lengths);
  lengths.histogram[0] += towers.size();
  if (!lengths.turns.empty()) std::ranges::fill(lengths.turns.first(towers.size()), 0);
}

}  // namespace parlour::jenga
#endif
