// Game lengths without playing the games.
//
// Say the lowest n rows yield T blocks between them: two from a row that loses a side first, and
// one from a row that loses its centre. Those T turns make R + floor(T/3) rows playable, so
// whatever the order of play, the game ends with the least n for which that is no more than n. If
// a row costs 1 for a side and 2 for a centre, the cost of n rows is 3n - T, and the game ends when
// it reaches 3R - 2. It then has 3n - (3R - 2) turns, or one fewer if the cost went over by 1.
//
// The cost is a binary counter with a plane for each digit, started so that it overflows just then.
//
// Where points have few towers each, the lanes of a plane serve different points. That gains 20%
// for points of 100 towers at up to 100 layers, and 1.8 times for 64 towers at 200.
#include <algorithm>
#include <bit>
#include <span>
#include <utility>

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

int64_t final_cost_of(const RandomPoint& point) { return 3 * point.rows - 2; }

// Gives every tower one bit of its group's number.
HWY_INLINE Plane spread_bit(Plane numbers, int bit) {
  return hn::VecFromMask(groups, hn::TestBit(numbers, hn::Set(groups, uint64_t{1} << bit)));
}

// The cost so far of each tower of a plane.
class Costs {
 public:
  // Each group has its own final cost, which is no more than `greatest`.
  HWY_INLINE void start(Plane final_costs, int64_t greatest) {
    size_ = std::max(least_size, static_cast<int>(std::bit_width(static_cast<uint64_t>(greatest))));
    const Plane counters = hn::Sub(hn::Zero(groups), final_costs);
    for (int digit = 0; digit < size_; ++digit) digits_[digit].store(spread_bit(counters, digit));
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
  const int64_t final_cost = final_cost_of(point);
  Plane playing[planes];
  Generators generators[planes];
  Costs costs[planes];
#pragma GCC unroll 2
  for (int plane = 0; plane < planes; ++plane) {
    playing[plane] = first_towers(towers.size() - plane * towers_per_plane);
    generators[plane].seed(point.key, group_sides, towers.begin + plane * towers_per_plane);
    costs[plane].start(hn::Set(groups, final_cost), final_cost);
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
      const int64_t first = towers.begin + plane * towers_per_plane;
      const Plane went_over = hn::And(ended[plane], costs[plane].odd());
      record_endings(hn::Xor(ended[plane], went_over), turns, first, first_of_turns, lengths);
      record_endings(went_over, turns - 1, first, first_of_turns, lengths);
      playing[plane] = hn::Xor(playing[plane], ended[plane]);
      any_playing = hn::Or(any_playing, playing[plane]);
    }
    if (is_empty(any_playing)) return;
  }
}

// The towers that one lane has of a point with few.
struct Group {
  const FewTowers* of = nullptr;
  int64_t first_tower = 0;

  HWY_INLINE void record(uint64_t ended, int64_t turns) const {
    of->lengths.histogram[turns] += static_cast<int64_t>(hwy::PopCount(ended));
    for (; !of->lengths.turns.empty() && ended != 0; ended &= ended - 1) {
      const int64_t tower = first_tower + std::countr_zero(ended);
      of->lengths.turns[tower - of->towers.begin] = static_cast<int32_t>(turns);
    }
  }
};

// A plane in which each group has its own point.
class MixedPlane {
 public:
  HWY_INLINE explicit MixedPlane(std::span<const Group> lanes) : lanes_(lanes) {
    PlaneWords playing{}, final_costs{}, thresholds{};
    Sfc64 states[groups_per_plane];
    for (size_t lane = 0; lane < lanes.size(); ++lane) {
      const auto& [point, towers, lengths] = *lanes[lane].of;
      playing.words[lane] = first_of_group(towers.end - lanes[lane].first_tower);
      final_costs.words[lane] = final_cost_of(point);
      thresholds.words[lane] = leading_threshold(point);
      states[lane] =
          Sfc64::of_group(point.key, lanes[lane].first_tower / towers_per_group, group_sides);
    }
    playing_ = playing.load();
    generators_.set(states);
    costs_.start(final_costs.load(), static_cast<int64_t>(std::ranges::max(final_costs.words)));
    for (int draw = 0; draw < leading_side_bits; ++draw)
      threshold_bits_[draw].store(spread_bit(thresholds.load(), leading_side_bits - 1 - draw));
  }

  HWY_INLINE void play() {
    for (int64_t row = 0; !is_empty(playing_); ++row) {
      const Plane ended = costs_.add_row(next_sides(row), playing_);
      if (is_empty(ended)) continue;
      record(ended, row);
      playing_ = hn::Xor(playing_, ended);
    }
  }

 private:
  // As draw_sides, but the threshold's bits differ between lanes, and so cannot choose a branch.
  HWY_INLINE Plane next_sides(int64_t row) {
    const SideCounters counters(row);
    Plane sides = hn::Zero(groups);
    Plane tied = playing_;
#pragma GCC unroll 12
    for (int draw = 0; draw < leading_side_bits; ++draw) {
      const Plane bit = threshold_bits_[draw].load();
      const Plane settled = hn::And(tied, hn::Xor(generators_.next(counters.at[draw]), bit));
      sides = hn::OrAnd(sides, settled, bit);
      tied = hn::Xor(tied, settled);
    }
    if (HWY_LIKELY(is_empty(tied))) return sides;
    PlaneWords ties;
    ties.store(tied);
    for (size_t lane = 0; lane < lanes_.size(); ++lane) {
      const Group& group = lanes_[lane];
      ties.words[lane] = sides_among(ties.words[lane], group.of->point, group.first_tower, row);
    }
    return hn::Or(sides, ties.load());
  }

  HWY_INLINE void record(Plane ended, int64_t row) const {
    PlaneWords all, went_over;
    all.store(ended);
    went_over.store(hn::And(ended, costs_.odd()));
    uint8_t lanes[8] = {};
    hn::StoreMaskBits(groups, hn::Ne(ended, hn::Zero(groups)), lanes);
    for (unsigned rest = lanes[0]; rest != 0; rest &= rest - 1) {
      const int lane = std::countr_zero(rest);
      const int64_t turns = 3 * (row + 1) - final_cost_of(lanes_[lane].of->point);
      lanes_[lane].record(all.words[lane] ^ went_over.words[lane], turns);
      lanes_[lane].record(went_over.words[lane], turns - 1);
    }
  }

  std::span<const Group> lanes_;
  Plane playing_;
  Generators generators_;
  Costs costs_;
  PlaneWords threshold_bits_[leading_side_bits];
};

HWY_NOINLINE void tally_groups(std::span<const Group> lanes) { MixedPlane(lanes).play(); }

}  // namespace

void tally_few_lengths(std::span<const FewTowers> points) {
  Group lanes[groups_per_plane];
  size_t filled = 0;
  for (const FewTowers& few : points) {
    if (few.point.rows == 0) {
      jenga::tally_lengths(few.point, few.towers, few.lengths);
      continue;
    }
    for (int64_t first = few.towers.begin; first < few.towers.end; first += towers_per_group) {
      lanes[filled++] = {&few, first};
      if (filled == std::size(lanes)) tally_groups({lanes, std::exchange(filled, 0)});
    }
  }
  tally_groups({lanes, filled});
}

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
HWY_EXPORT(tally_few_lengths);

void tally_lengths(std::span<const FewTowers> points) {
  HWY_DYNAMIC_DISPATCH(tally_few_lengths)(points);
}

void tally_lengths(const RandomPoint& point, Range towers, LengthTally lengths) {
  if (point.rows > 0) return HWY_DYNAMIC_DISPATCH(tally_lengths)(point, towers, lengths);
  lengths.histogram[0] += towers.size();
  if (!lengths.turns.empty()) std::ranges::fill(lengths.turns.first(towers.size()), 0);
}

}  // namespace parlour::jenga
#endif
