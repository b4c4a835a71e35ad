// The slot in which a careful player lays a block, for a tower in each lane.
//
// The slot changes every load's moment by the same amount, in one direction, so one survey
// (survey-inl.hpp) gives the margins for all three. Margins in the other direction are the same for
// all slots, to the bit, so slots that are limited by them tie however they round.

// Highway includes this file once for each target.
#if defined(PARLOUR_JENGA_PHYSICAL_SAFEST_SLOT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PARLOUR_JENGA_PHYSICAL_SAFEST_SLOT_INL
#undef PARLOUR_JENGA_PHYSICAL_SAFEST_SLOT_INL
#else
#define PARLOUR_JENGA_PHYSICAL_SAFEST_SLOT_INL
#endif

#include <array>

#include "games/jenga/physical/survey-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace parlour::jenga::physical::HWY_NAMESPACE {

// The margin across the top row, whose own contact reaches only as far as its blocks do, with the
// new block in `slot` and the line of gravity at `line`.
template <class T>
HWY_INLINE Reals<T> top_margin(const Surveyed<T>& towers, int slot, Reals<T> line) {
  Blocks<T> blocks = towers.blocks_of(towers.top);
  const Flags<T> is_taken = blocks[slot];
  blocks[slot] = hn::FirstN(Tag<T>(), hn::Lanes(Tag<T>()));
  const auto [to_first, to_last] = outline_touched<T>(blocks, towers.crossing_below(towers.top));
  return hn::IfThenElse(is_taken, all<T>(-no_limit), lesser(line + to_first, to_last - line));
}

// The first slot of the top row that leaves the greatest margin, or in_doubt.
template <class T>
HWY_NOINLINE Reals<T> safest_slot(const Model& model, const Surveyed<T>& towers,
                                  const PerLane<float>& mass_in_hand) {
  const Reals<T> side_moment = towers.part_of(mass_in_hand) * all<T>(block_width);
  Reals<T> first = all<T>(no_limit);
  Reals<T> centre = first;
  Reals<T> last = first;
  Reals<T> lengthwise = first;
  std::array<PerLane<T>, 3> on_top;
  const auto note = [&](Reals<T> share, const Side<T>& moved, const Side<T>& other) HWY_ATTR {
    first = lesser(first, moved.contact.margin(moved.moment - side_moment, share));
    centre = lesser(centre, moved.contact.margin(moved.moment, share));
    last = lesser(last, moved.contact.margin(moved.moment + side_moment, share));
    lengthwise = lesser(lengthwise, other.contact.margin(other.moment, share));
  };
  const Extent<T> extent = survey(
      towers, &mass_in_hand,
      [&](int row, int axis, Reals<T> mass, const Side<T>& along, const Side<T>& across) HWY_ATTR {
        const Reals<T> share = all<T>(1) / mass;
        if (axis == along_axis(towers.top)) {
          note(share, across, along);
        } else {
          note(share, along, across);
        }
        if (row != towers.top) return;
        on_top[0].set((across.moment - side_moment) * share);
        on_top[1].set(across.moment * share);
        on_top[2].set((across.moment + side_moment) * share);
      });

  const int rows = towers.top + 1;
  const Reals<T> error = extent.margin_error(model, rows, all<T>(0));
  // A lone block has nearly the same margin in any slot, so that margin needs a closer bound.
  const Reals<T> top_error =
      (all<T>(block_length / 2) + extent.lean * all<T>(rows + double{block_height})) *
      all<T>(16 * rounding<T>);
  struct Outcome {
    Reals<T> fewest_steps;
    Reals<T> most_steps;
    Flags<T> is_limited_lengthwise;
  };
  const auto outcome_of = [&](int slot, Reals<T> crosswise) HWY_ATTR {
    const Reals<T> top = top_margin(towers, slot, on_top[slot].get());
    const Reals<T> rest = lesser(crosswise, lengthwise);
    return Outcome{steps_of<T>(lesser(rest - error, top - top_error)),
                   steps_of<T>(lesser(rest + error, top + top_error)),
                   lesser(crosswise, top) - error > lengthwise + error};
  };
  const std::array outcomes{outcome_of(0, first), outcome_of(1, centre), outcome_of(2, last)};
  const auto beats = [&](int slot, int lower) HWY_ATTR {
    return outcomes[slot].fewest_steps > outcomes[lower].most_steps;
  };
  const auto matches = [&](int slot, int higher) HWY_ATTR {
    return hn::Or(outcomes[slot].is_limited_lengthwise,
                  outcomes[slot].fewest_steps >= outcomes[higher].most_steps);
  };
  Reals<T> slot = all<T>(in_doubt);
  slot = hn::IfThenElse(hn::And(matches(0, 1), matches(0, 2)), all<T>(0), slot);
  slot = hn::IfThenElse(hn::And(beats(1, 0), matches(1, 2)), all<T>(1), slot);
  return hn::IfThenElse(hn::And(beats(2, 0), beats(2, 1)), all<T>(2), slot);
}

}  // namespace parlour::jenga::physical::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
