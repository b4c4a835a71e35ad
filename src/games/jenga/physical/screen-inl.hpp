// Proves, for a tower in each lane, that both checks of a turn pass. Nearly all checks pass by
// millimetres, so a cheap sufficient condition settles them, and only the few left in doubt go to
// a full check (falling_row-inl.hpp). The screen therefore decides the speed but never a result,
// and is free to use single precision and fused multiply-adds.
//
// The condition has one test for each row, where the rule has two axes and two rows' outlines. With
// D the tower's largest offset, the line of gravity of all that lies above the row must cross its
// mid-height between its outer blocks' edges and within 37.5 - D of its centre, with some slack to
// spare. This is enough if D is at most 12.5 less the slack, because
//  - the rows above and below cover that stretch and reach every slot, so it lies in both of the
//    row's contacts in this direction, and the neighbours' tests see to the other direction;
//  - the slack covers the line's drift over half a block's height, to either contact;
//  - the row's own line of gravity is within its lower contact, and so is any mean of the two
//  lines.
//
// A row's lean acts on the line just as a tilt of that row alone would. So leans add to the drift,
// and to the distance from each row's mid-height to the next one's, which the caller supplies.
//
// The slack also covers rounding. With n rows, no lever arm exceeds L = 37.5 + n (D + drift), where
// the drift is 15 (tilt + lean). The roundings, each of at most 2^-24 of the load's mass times L,
// number less than 16 n.

// Highway includes this file once for each target.
#if defined(PARLOUR_JENGA_PHYSICAL_SCREEN_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PARLOUR_JENGA_PHYSICAL_SCREEN_INL
#undef PARLOUR_JENGA_PHYSICAL_SCREEN_INL
#else
#define PARLOUR_JENGA_PHYSICAL_SCREEN_INL
#endif

#include "games/jenga/physical/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace parlour::jenga::physical::HWY_NAMESPACE {

HWY_INLINE Floats mass_of(const LaneMasses& mass) {
  return hn::Add(hn::Add(mass[0].get(), mass[1].get()), mass[2].get());
}
HWY_INLINE Floats moment_of(const LaneMasses& mass) {
  return hn::Mul(hn::Sub(mass[2].get(), mass[0].get()), hn::Set(floats, block_width));
}

HWY_INLINE uint32_t sign_bits(Floats values) {
  return lane_bits(hn::Lt(hn::BitCast(ints, values), hn::Zero(ints)));
}

// The rows above some row, with moments about that row's centre.
struct LaneLoad {
  PerLane<float> mass;
  PerLane<float> height_moment;  // in block heights
  LanePair moment;
  LanePair drift;  // of the line of gravity over a block's height

  HWY_INLINE explicit LaneLoad(const LanePair& tilt) {
    for (int axis = 0; axis < 2; ++axis) {
      drift[axis].set(hn::Mul(tilt[axis].get(), hn::Set(floats, block_height)));
      moment[axis].set(hn::Zero(floats));
    }
    mass.set(hn::Zero(floats));
    height_moment.set(hn::Zero(floats));
  }

  // Takes in `row`, and tests the row below it, on each side of which the line may go out to
  // `wide`, or to `narrow` if that side's block is gone. The sign bit is set where it goes further.
  template <int across>
  HWY_INLINE Floats descend(const LaneRow* row, const LanePair& offset, Floats narrow,
                            Floats wide) {
    constexpr int along = 1 - across;
    mass.add(mass_of(row->mass));
    height_moment.add(mass.get());
    moment[across].add(hn::MulAdd(mass.get(), offset[across].get(), moment_of(row->mass)));
    moment[along].set(hn::MulAdd(mass.get(), offset[along].get(), moment[along].get()));
    const Floats line = hn::MulAdd(drift[along].get(), height_moment.get(), moment[along].get());
    const LaneMasses& below = row[-1].mass;
    const Floats left = hn::IfThenElse(hn::Gt(below[0].get(), hn::Zero(floats)), wide, narrow);
    const Floats right = hn::IfThenElse(hn::Gt(below[2].get(), hn::Zero(floats)), wide, narrow);
    return hn::Or(hn::MulAdd(mass.get(), left, line), hn::MulSub(mass.get(), right, line));
  }
};

// For each check of a turn, a bit for each lane whose tower may fall. rows[0..top] are as they are
// with the block in hand, and `laid` is what the second step adds to rows[top]. rows[-1] is a full
// row that stands in for the table. No offset is larger than `largest_offset`, and no lean than
// `largest_lean`. `leaning` has the rows' offsets with their leans, as lean_offsets gives them.
HWY_INLINE std::array<uint32_t, 2> lanes_in_doubt(const LaneRow* rows, int top,
                                                  const LaneMasses& laid,
                                                  const std::array<LanePair, 2>& tilts,
                                                  Floats largest_offset, Floats largest_lean,
                                                  const LaneRow* leaning) {
  const Floats tilt = hn::Max(hn::Max(hn::Abs(tilts[0][0].get()), hn::Abs(tilts[0][1].get())),
                              hn::Max(hn::Abs(tilts[1][0].get()), hn::Abs(tilts[1][1].get())));
  const Floats drift = hn::Mul(hn::Add(tilt, largest_lean), hn::Set(floats, block_height));
  const auto count = static_cast<float>(top + 1);
  const Floats lever = hn::MulAdd(hn::Add(largest_offset, drift), hn::Set(floats, count),
                                  hn::Set(floats, block_length / 2));
  const Floats slack = hn::MulAdd(lever, hn::Set(floats, 16 * count * 0x1p-24F),
                                  hn::Mul(drift, hn::Set(floats, 0.5F)));
  const Floats narrow = hn::Sub(hn::Set(floats, block_width / 2), slack);
  const Floats wide = hn::Sub(hn::Set(floats, block_length / 2), hn::Add(largest_offset, slack));

  LaneLoad first(tilts[0]);
  LaneLoad second(tilts[1]);
  second.mass.set(mass_of(laid));
  Floats first_doubt = hn::Sub(narrow, largest_offset);
  Floats second_doubt = first_doubt;
  int row = top;
  if (across_axis(top) == 1) {
    second.moment[1].set(moment_of(laid));
    first_doubt =
        hn::Or(first_doubt, first.descend<1>(rows + row, leaning[row].offset, narrow, wide));
    second_doubt =
        hn::Or(second_doubt, second.descend<1>(rows + row, leaning[row].offset, narrow, wide));
    --row;
  } else {
    second.moment[0].set(moment_of(laid));
  }
  for (; row > 0; row -= 2) {
    const Floats first_upper = first.descend<0>(rows + row, leaning[row].offset, narrow, wide);
    const Floats second_upper = second.descend<0>(rows + row, leaning[row].offset, narrow, wide);
    const Floats first_lower =
        first.descend<1>(rows + row - 1, leaning[row - 1].offset, narrow, wide);
    const Floats second_lower =
        second.descend<1>(rows + row - 1, leaning[row - 1].offset, narrow, wide);
    first_doubt = hn::Or3(first_doubt, first_upper, first_lower);
    second_doubt = hn::Or3(second_doubt, second_upper, second_lower);
  }
  return {sign_bits(first_doubt), sign_bits(second_doubt)};
}

}  // namespace parlour::jenga::physical::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
