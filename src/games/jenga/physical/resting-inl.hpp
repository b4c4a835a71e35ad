// How rows rest (resting.hpp) for a tower in each lane, with the same roundings in the same order.
// A row's slope and loose blocks change only when it loses a block, so they are kept with it.

// Highway includes this file once for each target.
#if defined(PARLOUR_JENGA_PHYSICAL_RESTING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PARLOUR_JENGA_PHYSICAL_RESTING_INL
#undef PARLOUR_JENGA_PHYSICAL_RESTING_INL
#else
#define PARLOUR_JENGA_PHYSICAL_RESTING_INL
#endif

#include "games/jenga/physical/lanes-inl.hpp"
#include "games/jenga/physical/resting.hpp"

HWY_BEFORE_NAMESPACE();
namespace parlour::jenga::physical::HWY_NAMESPACE {

// A row's loose word has a bit for each loose slot, then whether the row is full, then the row's
// number, and in its upper half how many of its blocks are loose. All of those may be taken.
constexpr int32_t loose_slot_bits = 0b111;
constexpr int32_t loose_in_full_row = 1 << 3;
constexpr int loose_row_shift = 4;
constexpr int32_t one_loose = 1 << 16;

// What a row has besides its LaneRow, if blocks differ in thickness.
struct UnevenRow {
  std::array<PerLane<float>, 3> excess;  // `missing` where there is no block
  PerLane<float> slope;
  PerLane<int32_t> loose;
};

// Sets the slope and the loose word from the thicknesses.
HWY_NOINLINE inline void rest(UnevenRow& row, Ints number, float clearance) {
  const Floats first = row.excess[0].get();
  const Floats centre = row.excess[1].get();
  const Floats last = row.excess[2].get();
  const Floats thicker = greater(first, last);
  const Floats thinner = lesser(first, last);
  const Floats middle = hn::Mul(hn::Add(first, last), hn::Set(floats, 0.5F));
  const auto on_centre = hn::Ge(centre, thicker);
  const auto on_sides = hn::Le(centre, middle);

  const Floats fall = hn::Sub(thicker, centre);
  const Floats drop = hn::IfThenElse(on_sides, hn::Mul(hn::Sub(first, last), hn::Set(floats, 0.5F)),
                                     hn::IfThenElse(hn::Gt(first, last), fall, hn::Neg(fall)));
  row.slope.set(hn::IfThenZeroElse(on_centre, hn::Div(drop, hn::Set(floats, block_width))));

  const Floats none = hn::Set(floats, missing);
  const Floats thinner_gap = hn::Sub(hn::Sub(hn::Add(centre, centre), thicker), thinner);
  const auto side_gap = [&](Floats side) HWY_ATTR {
    const Floats sloping = hn::IfThenZeroElse(hn::Or(on_sides, hn::Eq(side, thicker)), thinner_gap);
    return hn::IfThenElse(on_centre, hn::Sub(centre, side), sloping);
  };
  const auto loose_bits = [&](int slot, Floats gap) HWY_ATTR {
    const auto is_loose =
        hn::And(hn::Gt(row.excess[slot].get(), none), hn::Ge(gap, hn::Set(floats, clearance)));
    return hn::IfThenElseZero(hn::RebindMask(ints, is_loose),
                              hn::Set(ints, one_loose + (1 << slot)));
  };
  const auto is_full = hn::RebindMask(ints, hn::Gt(lesser(thinner, centre), none));
  row.loose.set(hn::ShiftLeft<loose_row_shift>(number));
  row.loose.add(hn::IfThenElseZero(is_full, hn::Set(ints, loose_in_full_row)));
  row.loose.add(loose_bits(0, side_gap(first)));
  row.loose.add(loose_bits(1, hn::Sub(middle, centre)));
  row.loose.add(loose_bits(2, side_gap(last)));
}

// How many are loose, in units of one_loose.
HWY_INLINE Ints loose_count(Ints loose_word) {
  return hn::And(loose_word, hn::Set(ints, -one_loose));
}

// Sets leaning[i].offset, for i from 1 to `top`, to how far the centre of row i lies from that of
// the row below, both taken at half their height and with their leans. Gives the largest lean.
HWY_INLINE Floats lean_offsets(const LaneRow* rows, const UnevenRow* uneven, int top,
                               LaneRow* leaning) {
  const Floats half_height = hn::Set(floats, block_height / 2);
  // These are of the row below, so they change places at every row.
  Floats lean_across = hn::Zero(floats);
  Floats lean_along = hn::Zero(floats);
  Floats largest = hn::Zero(floats);
  for (int row = 1; row <= top; ++row) {
    const int across = across_axis(row - 1);
    const int along = along_axis(row - 1);
    const Floats sloped = hn::Add(lean_across, uneven[row - 1].slope.get());
    const LanePair& offset = rows[row].offset;
    leaning[row].offset[across].set(
        hn::MulAdd(hn::Add(lean_across, sloped), half_height, offset[across].get()));
    leaning[row].offset[along].set(
        hn::MulAdd(lean_along, hn::Set(floats, block_height), offset[along].get()));
    largest = greater(largest, hn::Abs(sloped));
    lean_across = lean_along;
    lean_along = sloped;
  }
  return largest;
}

}  // namespace parlour::jenga::physical::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
