// Which towers of a vector fall. The screen passes most of them cheaply, the survey settles nearly
// all the rest, and the literal rules decide what is left.

// Highway includes this file once for each target.
#if defined(PARLOUR_JENGA_PHYSICAL_CHECKING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PARLOUR_JENGA_PHYSICAL_CHECKING_INL
#undef PARLOUR_JENGA_PHYSICAL_CHECKING_INL
#else
#define PARLOUR_JENGA_PHYSICAL_CHECKING_INL
#endif

#include <hwy/highway.h>

#include <bit>

#include "games/jenga/physical/falling_row-inl.hpp"
#include "games/jenga/physical/screen-inl.hpp"
#include "games/jenga/physical/towers-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace parlour::jenga::physical::HWY_NAMESPACE {

// Checks the lowest `height` rows, in the lanes whose bits are set.
HWY_NOINLINE inline void check(const Model& model, uint32_t lanes, const LanePair& tilt, int height,
                               Towers& towers, Scratch& scratch) {
  Verdicts verdicts = find_falling_rows(model, surveyed_up_to(height - 1, towers), tilt);
  const uint32_t surveyed =
      lane_bits(lanes_to_survey(towers, lane_count())) & ~verdicts.lanes_in_doubt;
  const uint32_t fallen = lane_bits(hn::Ne(verdicts.fall_row.get(), hn::Set(ints, no_fall)));
  LaneTurn& turn = towers.turn;
  for (lanes &= fallen | ~surveyed; lanes != 0; lanes &= lanes - 1) {
    const int lane = std::countr_zero(lanes);
    turn.fall_row[lane] = (surveyed >> lane & 1) != 0
                              ? verdicts.fall_row[lane]
                              : falling_row(copy_tower(towers, lane, height, scratch),
                                            {tilt[0][lane], tilt[1][lane]});
    if (turn.fall_row[lane] != no_fall) turn.fallen_lanes |= 1U << lane;
  }
}

// For each check of a turn, the live lanes that need it.
HWY_INLINE std::array<uint32_t, 2> screen(int top, uint32_t live, const LaneMasses& laid,
                                          const Towers& towers, Scratch& scratch) {
  // The screen passes no tower that is this crooked, and one tower costs as much to check as all.
  const Floats largest_offset = towers.state.largest_offset.get();
  if ((sign_bits(hn::Sub(hn::Set(floats, block_width / 2), largest_offset)) & live) != 0)
    return {live, live};

  const LaneRow* leaning = towers.rows;
  Floats largest_lean = hn::Zero(floats);
  if (towers.uneven != nullptr) {
    largest_lean = lean_offsets(towers.rows, towers.uneven, top, scratch.leaning.data());
    leaning = scratch.leaning.data();
  }
  const auto [before, after] = lanes_in_doubt(towers.rows, top, laid, towers.turn.tilts,
                                              largest_offset, largest_lean, leaning);
  return {before & live, after & live};
}

}  // namespace parlour::jenga::physical::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
