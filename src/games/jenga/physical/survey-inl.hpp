// Every row's load and contact with no tilt, as statics.hpp has them, for a tower in each lane.
// All positions are measured from one origin, the centre of the top row's underside, with the leans
// added in. A block's moment is then the same in every load that it is part of.
//
// T is float or double. A vector of doubles holds half the towers of a vector of floats.

// Highway includes this file once for each target.
#if defined(PARLOUR_JENGA_PHYSICAL_SURVEY_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PARLOUR_JENGA_PHYSICAL_SURVEY_INL
#undef PARLOUR_JENGA_PHYSICAL_SURVEY_INL
#else
#define PARLOUR_JENGA_PHYSICAL_SURVEY_INL
#endif

#include <algorithm>
#include <array>
#include <limits>
#include <type_traits>
#include <utility>

#include "games/jenga/physical/model.hpp"
#include "games/jenga/physical/players.hpp"
#include "games/jenga/physical/resting-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace parlour::jenga::physical::HWY_NAMESPACE {

template <class T>
using Reals = hn::Vec<Tag<T>>;
template <class T>
using Flags = hn::Mask<Tag<T>>;

template <class T>
HWY_INLINE Reals<T> all(double value) {
  return hn::Set(Tag<T>(), static_cast<T>(value));
}

// From a vector of as many floats or 32-bit integers.
template <class T, class V>
HWY_INLINE Reals<T> converted(V values) {
  if constexpr (std::is_same_v<hn::TFromV<V>, T>) {
    return values;
  } else if constexpr (std::is_same_v<T, float>) {
    return hn::ConvertTo(Tag<T>(), values);
  } else {
    return hn::PromoteTo(Tag<T>(), values);
  }
}

constexpr double no_limit = 1e30;

// What a lane has in place of a choice that rounding could have changed.
constexpr int in_doubt = -1;

// In mm. Moments of towers that stray further could overflow.
constexpr float largest_surveyed_offset = 1e6;

// Which slots of a row hold a block.
template <class T>
using Blocks = std::array<Flags<T>, 3>;

// How far a row's blocks reach from its centre, towards slot 0 and towards slot 2.
template <class T>
struct Outline {
  Reals<T> to_first;
  Reals<T> to_last;
};

// Of those blocks that a crosswise block centred at `middle` touches. It is a point if none does.
template <class T>
HWY_INLINE Outline<T> outline_touched(const Blocks<T>& blocks, Reals<T> middle) {
  constexpr double reach = (block_length + block_width) / 2;
  const auto edge_if_touched = [&](int slot, double edge, Reals<T> otherwise) HWY_ATTR {
    const Flags<T> is_near = hn::And(middle > all<T>(slot_centre(slot) - reach),
                                     middle < all<T>(slot_centre(slot) + reach));
    return hn::IfThenElse(hn::And(blocks[slot], is_near), all<T>(edge), otherwise);
  };
  Outline<T> outline{all<T>(0), all<T>(0)};
  for (const int slot : {0, 1, 2}) {
    const double edge = slot_centre(slot) + block_width / 2;
    outline.to_first = edge_if_touched(2 - slot, edge, outline.to_first);
    outline.to_last = edge_if_touched(slot, edge, outline.to_last);
  }
  return outline;
}

// As many towers of a vector as Reals<T> holds.
template <class T>
struct Surveyed {
  const LaneRow* rows;
  const UnevenRow* uneven;  // null if no row has a slope
  int top;
  int first_lane;
  bool is_crooked;  // some offset reaches a block's width, so not all neighbouring blocks cross

  template <class From>
  HWY_INLINE Reals<T> part_of(const PerLane<From>& values) const {
    return converted<T>(hn::Load(hn::Rebind<From, Tag<T>>(), &values.lanes[first_lane]));
  }
  HWY_INLINE Flags<T> has_block(int row, int slot) const {
    return part_of(rows[row].mass[slot]) > all<T>(0);
  }
  HWY_INLINE Blocks<T> blocks_of(int row) const {
    return {has_block(row, 0), has_block(row, 1), has_block(row, 2)};
  }
  // Where the blocks of the row below, and those of the row above, cross this row.
  HWY_INLINE Reals<T> crossing_below(int row) const {
    return hn::Neg(part_of(rows[row].offset[across_axis(row)]));
  }
  HWY_INLINE Reals<T> crossing_above(int row) const {
    return part_of(rows[row + 1].offset[across_axis(row)]);
  }
};

// The relative error of one rounding, and of eight in the literal rule.
template <class T>
constexpr double rounding = std::numeric_limits<T>::epsilon() / 2 + 0x1p-50;

// How far a tower strays from the origin and from the upright.
template <class T>
struct Extent {
  Reals<T> position;  // of any row's underside
  Reals<T> lean;

  // More than a margin from the survey can differ from the literal one, even after a block has gone
  // and a slope has changed by up to `slope_change`. For each row, a load's mass and moment take
  // fewer than three roundings, a position takes two, and a lean takes one.
  HWY_INLINE Reals<T> margin_error(const Model& model, int rows, Reals<T> slope_change) const {
    constexpr double largest_normal = 6.7;
    const double heaviest = 1 + largest_normal * model.mass_sd;
    const double lightest = std::max<double>(2 - heaviest, least_mass);
    const double cancelling = 1 + heaviest / (4 * lightest);  // four blocks stay in a load at least
    const Reals<T> height = all<T>(rows * double{block_height});
    const Reals<T> centres = position + lean * all<T>(block_height);
    const Reals<T> levers = centres + all<T>(block_width) + slope_change * height;
    return levers * all<T>(rounding<T> * cancelling * (3 * rows + 32)) +
           (centres + lean * height) * all<T>(rounding<T> * 2 * rows);
  }
};

// A margin in whole micrometres, as a careful player sees it.
template <class T>
HWY_INLINE Reals<T> steps_of(Reals<T> margin) {
  return hn::Floor(margin * all<T>(steps_in_a_mm) + all<T>(0.5));
}

template <class T>
struct Contact {
  Reals<T> low;
  Reals<T> high;

  // `share` is 1 over the load's mass.
  HWY_INLINE Reals<T> margin(Reals<T> moment, Reals<T> share) const {
    return lesser(hn::MulSub(moment, share, low), hn::NegMulAdd(moment, share, high));
  }
};

// A row and its load in one direction.
template <class T>
struct Side {
  Reals<T> lean;
  Reals<T> underside;  // the centre of the row's
  Reals<T> middle;     // the row's centre at half its height
  Reals<T> moment;
  Contact<T> contact;
};

template <bool is_crooked, class T, class Visit>
HWY_INLINE Extent<T> survey_rows(const Surveyed<T> towers, const PerLane<float>* mass_in_hand,
                                 Visit visit) {
  const Reals<T> zero = all<T>(0);
  const Reals<T> half_length = all<T>(block_length / 2);
  const Reals<T> half_width = all<T>(block_width / 2);
  const Reals<T> half_height = all<T>(block_height / 2);
  Extent<T> extent{zero, zero};
  Side<T> x{zero, zero, zero, zero, {zero, zero}};
  Side<T> y = x;
  const auto add_slope = [&](int row, Side<T>& across) HWY_ATTR {
    across.lean += towers.part_of(towers.uneven[row].slope);
    extent.lean = greater(extent.lean, hn::Abs(across.lean));
  };
  const bool has_slopes = towers.uneven != nullptr;
  for (int row = 0; has_slopes && row < towers.top; row += 2) {
    add_slope(row, y);
    if (row + 1 < towers.top) add_slope(row + 1, x);
  }

  Outline<T> outline{half_length, half_length};
  const auto find_outline = [&](int row, Reals<T> inner) HWY_ATTR {
    outline = {hn::IfThenElse(towers.has_block(row, 0), half_length, inner),
               hn::IfThenElse(towers.has_block(row, 2), half_length, inner)};
  };
  Reals<T> mass = zero;
  if (mass_in_hand == nullptr) {
    find_outline(towers.top,
                 hn::IfThenElse(towers.has_block(towers.top, 1), half_width, hn::Neg(half_width)));
  } else {
    mass = towers.part_of(*mass_in_hand);
    x.moment = mass * x.lean * half_height;
    y.moment = mass * y.lean * half_height;
  }

  // Takes in a row, and moves the sides on to the row below, if there is one.
  const auto descend = [&](int index, int axis, Side<T>& along, Side<T>& across) HWY_ATTR {
    const LaneRow& row = towers.rows[index];
    const Reals<T> first = towers.part_of(row.mass[0]);
    const Reals<T> last = towers.part_of(row.mass[2]);
    const Reals<T> row_mass = first + last + towers.part_of(row.mass[1]);
    mass += row_mass;
    along.middle = hn::MulAdd(along.lean, half_height, along.underside);
    across.middle = hn::MulAdd(across.lean, half_height, across.underside);
    along.moment = hn::MulAdd(row_mass, along.middle, along.moment);
    across.moment = hn::MulAdd(row_mass, across.middle, across.moment);
    across.moment = hn::MulAdd(last - first, all<T>(block_width), across.moment);

    // The centre of the top of the row below.
    const Reals<T> below_along = along.underside - towers.part_of(row.offset[axis]);
    const Reals<T> below_across = across.underside - towers.part_of(row.offset[1 - axis]);
    // The slot of a block in hand decides what the top row touches, so that is left to the caller.
    if (is_crooked && (index < towers.top || mass_in_hand == nullptr))
      outline = outline_touched<T>(towers.blocks_of(index), towers.crossing_below(index));
    across.contact = {greater(across.underside - outline.to_first, below_across - half_length),
                      lesser(across.underside + outline.to_last, below_across + half_length)};
    if constexpr (is_crooked) {
      outline = outline_touched<T>(towers.blocks_of(index - 1), towers.crossing_above(index - 1));
    } else {
      find_outline(index - 1, half_width);
    }
    along.contact = {greater(below_along - outline.to_first, along.underside - half_length),
                     lesser(below_along + outline.to_last, along.underside + half_length)};
    visit(index, axis, mass, along, across);
    if (index == 0) return;

    if (has_slopes) along.lean -= towers.part_of(towers.uneven[index - 1].slope);
    along.underside = hn::NegMulAdd(along.lean, all<T>(block_height), below_along);
    across.underside = hn::NegMulAdd(across.lean, all<T>(block_height), below_across);
    extent.position =
        greater(extent.position, greater(hn::Abs(along.underside), hn::Abs(across.underside)));
  };
  int row = towers.top;
  if (along_axis(row) == 0) descend(row--, 0, x, y);
  for (; row > 0; row -= 2) {
    descend(row, 1, y, x);
    descend(row - 1, 0, x, y);
  }
  return extent;
}

// Calls visit(row, along_axis(row), mass, along, across) from the top row down. With
// `mass_in_hand`, the top row counts as full and has that much more mass at its centre.
template <class T, class Visit>
HWY_INLINE Extent<T> survey(const Surveyed<T> towers, const PerLane<float>* mass_in_hand,
                            Visit visit) {
  return towers.is_crooked ? survey_rows<true>(towers, mass_in_hand, visit)
                           : survey_rows<false>(towers, mass_in_hand, visit);
}

}  // namespace parlour::jenga::physical::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
