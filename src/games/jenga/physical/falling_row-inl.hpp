// The lowest row that falls (statics.hpp), for a tower in each lane, from a survey in single
// precision. It serves the checks that the screen cannot pass, which at high noise are most of
// them.

// Highway includes this file once for each target.
#if defined(PARLOUR_JENGA_PHYSICAL_FALLING_ROW_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PARLOUR_JENGA_PHYSICAL_FALLING_ROW_INL
#undef PARLOUR_JENGA_PHYSICAL_FALLING_ROW_INL
#else
#define PARLOUR_JENGA_PHYSICAL_FALLING_ROW_INL
#endif

#include "games/jenga/physical/survey-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace parlour::jenga::physical::HWY_NAMESPACE {

struct Verdicts {
  PerLane<int32_t> fall_row;
  uint32_t lanes_in_doubt;  // where a margin is too near 0 for its sign to be sure
};

HWY_NOINLINE inline Verdicts find_falling_rows(const Model& model, const Surveyed<float>& towers,
                                               const LanePair& tilt) {
  Floats height_moment = all<float>(0);
  Floats mass_above = all<float>(0);
  Floats nearest = all<float>(no_limit);
  Ints fall_row = hn::Set(ints, no_fall);
  const Extent<float> extent = survey(
      towers, nullptr,
      [&](int row, int axis, Floats mass, const Side<float>& along,
          const Side<float>& across) HWY_ATTR {
        height_moment = hn::MulAdd(mass + mass_above, all<float>(block_height / 2), height_moment);
        mass_above = mass;
        const Floats share = all<float>(1) / mass;
        const auto margin_of = [&](const Side<float>& side, Floats angle) HWY_ATTR {
          return side.contact.margin(hn::MulAdd(angle, height_moment, side.moment), share);
        };
        const Floats margin =
            lesser(margin_of(along, tilt[axis].get()), margin_of(across, tilt[1 - axis].get()));
        const LaneMask falls = hn::RebindMask(ints, margin < all<float>(0));
        fall_row = hn::IfThenElse(falls, hn::Set(ints, row), fall_row);
        nearest = lesser(nearest, hn::Abs(margin));
      });

  // A tilt acts as a change in the slope of the table.
  const Floats steepest = greater(hn::Abs(tilt[0].get()), hn::Abs(tilt[1].get()));
  const Floats error = extent.margin_error(model, towers.top + 1, steepest);
  Verdicts verdicts;
  verdicts.fall_row.set(fall_row);
  verdicts.lanes_in_doubt = lane_bits(hn::RebindMask(ints, hn::Not(nearest > error)));
  return verdicts;
}

}  // namespace parlour::jenga::physical::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
