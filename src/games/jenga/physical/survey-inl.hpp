// Every row's load and contact with no tilt, as statics.hpp has them, for a tower in each lane.
// All positions are measured from one origin, the centre of the top row's underside, with the leans
// added in. A block's moment is then the same in every load that it is part of.
//
// Careful players compare margins to a micrometre, so this is in double precision. It holds only if
// no offset reaches a block's width, so that the blocks of neighbouring rows all cross.

// Highway includes this file once for each target.
#if defined(PARLOUR_JENGA_PHYSICAL_SURVEY_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PARLOUR_JENGA_PHYSICAL_SURVEY_INL
#undef PARLOUR_JENGA_PHYSICAL_SURVEY_INL
#else
#define PARLOUR_JENGA_PHYSICAL_SURVEY_INL
#endif

#include "games/jenga/physical/model.hpp"
#include "games/jenga/physical/resting-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace parlour::jenga::physical::HWY_NAMESPACE {

// Half the towers of a vector.
constexpr hn::CappedTag<double, most_lanes / 2> doubles;
using Doubles = hn::Vec<decltype(doubles)>;
HWY_INLINE int double_count() { return static_cast<int>(hn::Lanes(doubles)); }
HWY_INLINE Doubles all(double value) { return hn::Set(doubles, value); }

HWY_INLINE Doubles widened(const PerLane<float>& values, int first_lane) {
  return hn::PromoteTo(doubles,
                       hn::Load(hn::Rebind<float, decltype(doubles)>(), &values.lanes[first_lane]));
}

// More than a margin from the survey can differ from the literal one. No position exceeds `extent`,
// either way takes fewer than 32 roundings a row, and taking a heavy block from a light load
// magnifies them by `cancelling` at most.
inline double margin_error(const Model& model, int rows) {
  constexpr double largest_normal = 6.7;
  const double steepest = 2 * largest_normal * model.thickness_sd / block_width;
  const double extent = block_length + rows * (block_width + block_height * (rows * steepest));
  const double cancelling = 1 + (1 + largest_normal * model.mass_sd) / least_mass;
  return 64 * rows * 0x1p-53 * extent * cancelling;
}

// A row and its load in one direction.
struct Side {
  Doubles lean;
  Doubles underside;  // the centre of the row's
  Doubles middle;     // the row's centre at half its height
  Doubles moment;
  Doubles low;  // the edges of the contact
  Doubles high;

  HWY_INLINE Doubles margin(Doubles line) const {
    return hn::Min(hn::Sub(line, low), hn::Sub(high, line));
  }
};

// The outer edges of the blocks in `row`, which has one at least.
HWY_INLINE void find_outline(const LaneRow& row, int first_lane, Doubles& low, Doubles& high) {
  const auto has = [&](int slot)
                       HWY_ATTR { return hn::Gt(widened(row.mass[slot], first_lane), all(0)); };
  const Doubles inner = hn::IfThenElse(has(1), all(block_width / 2), all(-block_width / 2));
  low = hn::IfThenElse(has(0), all(-block_length / 2), hn::Neg(inner));
  high = hn::IfThenElse(has(2), all(block_length / 2), inner);
}

// Calls visit(row, mass, along, across) from row `top` down, for the towers from `first_lane` on.
// With `mass_in_hand`, the top row counts as full and has that much more mass at its centre.
template <class Visit>
HWY_INLINE void survey(const LaneRow* rows, const UnevenRow* uneven, int top, int first_lane,
                       const PerLane<float>* mass_in_hand, Visit visit) {
  const Doubles half_length = all(block_length / 2);
  Side along{all(0), all(0), all(0), all(0), all(0), all(0)};
  Side across = along;
  for (int row = 0; row < top; ++row) {
    const Doubles sloped = hn::Add(across.lean, widened(uneven[row].slope, first_lane));
    across.lean = std::exchange(along.lean, sloped);
  }
  Doubles mass = all(0);
  Doubles low = hn::Neg(half_length);
  Doubles high = half_length;
  if (mass_in_hand == nullptr) {
    find_outline(rows[top], first_lane, low, high);
  } else {
    mass = widened(*mass_in_hand, first_lane);
    along.moment = hn::Mul(hn::Mul(mass, along.lean), all(block_height / 2));
    across.moment = hn::Mul(hn::Mul(mass, across.lean), all(block_height / 2));
  }

  for (int index = top;; --index) {
    const LaneRow& row = rows[index];
    const Doubles first = widened(row.mass[0], first_lane);
    const Doubles last = widened(row.mass[2], first_lane);
    const Doubles row_mass = hn::Add(hn::Add(first, last), widened(row.mass[1], first_lane));
    mass = hn::Add(mass, row_mass);
    along.middle = hn::MulAdd(along.lean, all(block_height / 2), along.underside);
    across.middle = hn::MulAdd(across.lean, all(block_height / 2), across.underside);
    along.moment = hn::MulAdd(row_mass, along.middle, along.moment);
    across.moment = hn::MulAdd(row_mass, across.middle, across.moment);
    across.moment = hn::MulAdd(hn::Sub(last, first), all(block_width), across.moment);

    // The centre of the top of the row below.
    const Doubles below_along =
        hn::Sub(along.underside, widened(row.offset[along_axis(index)], first_lane));
    const Doubles below_across =
        hn::Sub(across.underside, widened(row.offset[across_axis(index)], first_lane));
    across.low = hn::Max(hn::Add(across.underside, low), hn::Sub(below_across, half_length));
    across.high = hn::Min(hn::Add(across.underside, high), hn::Add(below_across, half_length));
    find_outline(rows[index - 1], first_lane, low, high);
    along.low = hn::Max(hn::Add(below_along, low), hn::Sub(along.underside, half_length));
    along.high = hn::Min(hn::Add(below_along, high), hn::Add(along.underside, half_length));
    visit(index, mass, along, across);
    if (index == 0) return;

    along.lean = hn::Sub(along.lean, widened(uneven[index - 1].slope, first_lane));
    along.underside = hn::NegMulAdd(along.lean, all(block_height), below_along);
    across.underside = hn::NegMulAdd(across.lean, all(block_height), below_across);
    std::swap(along, across);
  }
}

}  // namespace parlour::jenga::physical::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
