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
// The moment across a row, in block widths.
HWY_INLINE Floats imbalance_of(const LaneMasses& mass) {
  return hn::Sub(mass[2].get(), mass[0].get());
}

HWY_INLINE uint32_t sign_bits(Floats values) {
  return lane_bits(hn::Lt(hn::BitCast(ints, values), hn::Zero(ints)));
}

// The rows above some row. Its moments are those of its line of gravity, about that row's centre.
struct LaneLoad {
  Floats mass;
  Floats moment[2];
  Floats doubt;  // has the sign bit set if a test has failed

  // Takes in a row. `drift` is that of the line over a block's height.
  template <int across>
  HWY_INLINE void descend(Floats row_mass, Floats imbalance, const LanePair& offset,
                          const LanePair& drift) {
    mass = hn::Add(mass, row_mass);
    moment[across] = hn::MulAdd(imbalance, hn::Set(floats, block_width), moment[across]);
    moment[0] = hn::MulAdd(mass, hn::Add(offset[0].get(), drift[0].get()), moment[0]);
    moment[1] = hn::MulAdd(mass, hn::Add(offset[1].get(), drift[1].get()), moment[1]);
  }

  // The line may go out to `left` and to `right`.
  template <int axis>
  HWY_INLINE void test(Floats left, Floats right) {
    doubt =
        hn::Or3(doubt, hn::MulAdd(mass, left, moment[axis]), hn::MulSub(mass, right, moment[axis]));
  }
};

// Takes `row` into the load of each check, and tests the row below it. On each side of that, the
// line may go out to `wide`, or to `narrow` if that side's block is gone.
template <int across>
HWY_INLINE void descend(const LaneRow* row, const LanePair& offset,
                        const std::array<LanePair, 2>& drifts, Floats narrow, Floats wide,
                        LaneLoad& first, LaneLoad& second) {
  const Floats mass = mass_of(row->mass);
  const Floats imbalance = imbalance_of(row->mass);
  first.descend<across>(mass, imbalance, offset, drifts[0]);
  second.descend<across>(mass, imbalance, offset, drifts[1]);
  const LaneMasses& below = row[-1].mass;
  const Floats left = hn::IfThenElse(hn::Gt(below[0].get(), hn::Zero(floats)), wide, narrow);
  const Floats right = hn::IfThenElse(hn::Gt(below[2].get(), hn::Zero(floats)), wide, narrow);
  first.test<1 - across>(left, right);
  second.test<1 - across>(left, right);
}

// For each check of a turn, a bit for each lane whose tower may fall. rows[0..top] are as they are
// with the block in hand, and `laid` is what the second step adds to rows[top]. rows[-1] is a full
// row that stands in for the table. No offset is larger than `largest_offset`, and no lean than
// `largest_lean`. `leaning` has the rows' offsets with their leans, as lean_offsets gives them.
HWY_NOINLINE inline std::array<uint32_t, 2> lanes_in_doubt(
    const LaneRow* rows, int top, const LaneMasses& laid, const std::array<LanePair, 2>& tilts,
    Floats largest_offset, Floats largest_lean, const LaneRow* leaning) {
  const Floats tilt = greater(greater(hn::Abs(tilts[0][0].get()), hn::Abs(tilts[0][1].get())),
                              greater(hn::Abs(tilts[1][0].get()), hn::Abs(tilts[1][1].get())));
  const Floats drift = hn::Mul(hn::Add(tilt, largest_lean), hn::Set(floats, block_height));
  const auto count = static_cast<float>(top + 1);
  const Floats lever = hn::MulAdd(hn::Add(largest_offset, drift), hn::Set(floats, count),
                                  hn::Set(floats, block_length / 2));
  const Floats slack = hn::MulAdd(lever, hn::Set(floats, 16 * count * 0x1p-24F),
                                  hn::Mul(drift, hn::Set(floats, 0.5F)));
  const Floats narrow = hn::Sub(hn::Set(floats, block_width / 2), slack);
  const Floats wide = hn::Sub(hn::Set(floats, block_length / 2), hn::Add(largest_offset, slack));

  std::array<LanePair, 2> drifts;
  for (const int check : {0, 1}) {
    for (const int axis : {0, 1}) {
      drifts[check][axis].set(hn::Mul(tilts[check][axis].get(), hn::Set(floats, block_height)));
    }
  }
  const Floats zero = hn::Zero(floats);
  LaneLoad first{zero, {zero, zero}, hn::Sub(narrow, largest_offset)};
  LaneLoad second = first;
  second.mass = mass_of(laid);
  const Floats laid_moment = hn::Mul(imbalance_of(laid), hn::Set(floats, block_width));
  int row = top;
  if (across_axis(top) == 1) {
    second.moment[1] = laid_moment;
    descend<1>(rows + row, leaning[row].offset, drifts, narrow, wide, first, second);
    --row;
  } else {
    second.moment[0] = laid_moment;
  }
  for (; row > 0; row -= 2) {
    descend<0>(rows + row, leaning[row].offset, drifts, narrow, wide, first, second);
    descend<1>(rows + row - 1, leaning[row - 1].offset, drifts, narrow, wide, first, second);
  }
  return {sign_bits(first.doubt), sign_bits(second.doubt)};
}

}  // namespace parlour::jenga::physical::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
