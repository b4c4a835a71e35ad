// The careful player's choices, without working out the margins afresh for every block.
//
// One survey (survey-inl.hpp) finds each row's load and contact, and a choice changes these in a
// known way:
//  - A block that is laid adds its moment to every load.
//  - A block that is taken leaves the loads of its own row and of those below. A side block also
//    moves one edge of the two contacts that it was part of.
//  - If it was not loose, the slope on its row may change. That adds the change times a height
//    moment to every load. A loose block leaves the margins of the higher rows as they are.
// Slots are tried with a tower in each lane, and blocks with a choice in each lane.
//
// These margins are within margin_error of the literal ones. Where so small an error could change
// the choice, the tower is left in doubt, for the literal rule to decide.

// Highway includes this file once for each target.
#if defined(PARLOUR_JENGA_PHYSICAL_CAREFUL_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PARLOUR_JENGA_PHYSICAL_CAREFUL_INL
#undef PARLOUR_JENGA_PHYSICAL_CAREFUL_INL
#else
#define PARLOUR_JENGA_PHYSICAL_CAREFUL_INL
#endif

#include <bit>
#include <cmath>
#include <vector>

#include "games/jenga/physical/players.hpp"
#include "games/jenga/physical/survey-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace parlour::jenga::physical::HWY_NAMESPACE {

constexpr double no_limit = 1e300;
constexpr int in_doubt = -1;

// The first of the margins that round to the greatest, or in_doubt. `greatest` is the greatest.
HWY_INLINE int first_safest(const double* margins, double greatest, double error) {
  const double steps = std::floor(greatest * steps_in_a_mm + 0.5);
  const double least_to_tie = (steps - 0.5) * (1 / steps_in_a_mm);
  if (!(greatest + error < least_to_tie + 1 / steps_in_a_mm)) return in_doubt;
  if (!(greatest - error > least_to_tie)) return in_doubt;
  int first = 0;
  while (margins[first] < least_to_tie - error) ++first;
  return margins[first] > least_to_tie + error ? first : in_doubt;
}

// For each tower, the slot of row `top` that leaves the greatest margin, or in_doubt.
inline PerLane<int32_t> safest_slots(const Model& model, const LaneRow* rows,
                                     const UnevenRow* uneven, int top,
                                     const PerLane<float>& mass_in_hand) {
  std::array<PerLane<double>, 3> margins;
  for (int lane = 0; lane < lane_count(); lane += double_count()) {
    const Doubles side_moment = hn::Mul(widened(mass_in_hand, lane), all(block_width));
    const auto has = [&](int slot)
                         HWY_ATTR { return hn::Gt(widened(rows[top].mass[slot], lane), all(0)); };
    Doubles first = all(no_limit);
    Doubles centre = first;
    Doubles last = first;
    Doubles lengthwise = first;  // the same for all slots
    survey(rows, uneven, top, lane, &mass_in_hand,
           [&](int row, Doubles mass, const Side& along, const Side& across) HWY_ATTR {
             const Doubles share = hn::Div(all(1), mass);
             const Doubles shift = hn::Mul(side_moment, share);
             const auto note = [&](const Side& moved, const Side& other) HWY_ATTR {
               const Doubles line = hn::Mul(moved.moment, share);
               first = hn::Min(first, moved.margin(hn::Sub(line, shift)));
               centre = hn::Min(centre, moved.margin(line));
               last = hn::Min(last, moved.margin(hn::Add(line, shift)));
               lengthwise = hn::Min(lengthwise, other.margin(hn::Mul(other.moment, share)));
             };
             if ((top - row) % 2 == 0) {
               note(across, along);
             } else {
               note(along, across);
             }
             if (row != top) return;
             // The top row's own contact reaches only as far as its blocks do.
             const auto within = [&](int slot, Doubles line) HWY_ATTR {
               Doubles low = all(slot_centre(slot));
               Doubles high = low;
               for (const int other : {0, 1, 2}) {
                 low = hn::IfThenElse(has(other), hn::Min(low, all(slot_centre(other))), low);
                 high = hn::IfThenElse(has(other), hn::Max(high, all(slot_centre(other))), high);
               }
               const Doubles inside = hn::Min(hn::Sub(line, low), hn::Sub(high, line));
               return hn::IfThenElse(has(slot), all(-no_limit),
                                     hn::Add(inside, all(block_width / 2)));
             };
             const Doubles line = hn::Mul(across.moment, share);
             first = hn::Min(first, within(0, hn::Sub(line, shift)));
             centre = hn::Min(centre, within(1, line));
             last = hn::Min(last, within(2, hn::Add(line, shift)));
           });
    hn::Store(hn::Min(first, lengthwise), doubles, &margins[0][lane]);
    hn::Store(hn::Min(centre, lengthwise), doubles, &margins[1][lane]);
    hn::Store(hn::Min(last, lengthwise), doubles, &margins[2][lane]);
  }
  const double error = margin_error(model, top + 1);
  PerLane<int32_t> slots;
  for (int lane = 0; lane < lane_count(); ++lane) {
    const std::array own{margins[0][lane], margins[1][lane], margins[2][lane]};
    slots[lane] = first_safest(own.data(), std::max({own[0], own[1], own[2]}), error);
  }
  return slots;
}

class BlockChooser {
 public:
  explicit BlockChooser(int most_rows)
      : loads_(most_rows), choices_(3 * most_rows), margins_(most_lanes + choices_.size()) {}

  // For each tower among `lanes`, 4 * row + slot of the block to take, or in_doubt. `has_loose` is
  // above 0 for a tower that has a loose block in its playable rows.
  PerLane<int32_t> choose(const Model& model, const LaneRow* rows, const UnevenRow* uneven,
                          int playable, int top, Ints has_loose, uint32_t lanes) {
    rows_ = rows;
    uneven_ = uneven;
    top_ = top;
    mark_choices(playable, has_loose);
    find_loads();
    error_ = margin_error(model, top + 1);
    PerLane<int32_t> loose;
    loose.set(has_loose);
    PerLane<int32_t> chosen{};
    for (; lanes != 0; lanes &= lanes - 1) {
      const int lane = std::countr_zero(lanes);
      list_choices(lane);
      int best = 0;
      if (count_ > 1) {
        const double greatest =
            loose[lane] > 0 ? try_choices<true>(lane) : try_choices<false>(lane);
        best = first_safest(margins(), greatest, error_);
      }
      chosen[lane] = best == in_doubt ? in_doubt : choices_[best];
    }
    return chosen;
  }

 private:
  static constexpr int rows_in_word = 8;

  using Lanes = PerLane<double>;
  struct RowLoad {
    Lanes mass;
    Lanes height_moment;
    Lanes least_from_here;  // the least margin of this row and those above
    Lanes underside;        // across the row
    std::array<Lanes, 2> middle;
    std::array<Lanes, 2> moment;
    std::array<Lanes, 2> contact_centre;
    std::array<Lanes, 2> contact_reach;
  };

  // A choice in each lane.
  struct Trials {
    Lanes row;
    Lanes mass;
    std::array<Lanes, 2> moment;
    std::array<Lanes, 2> slope_change;
    Lanes height_moment;  // of the rows above
    Lanes margin;         // to the edges that move
  };

  void mark_choices(int playable, Ints has_loose) {
    marks_.assign(divide_up(playable, rows_in_word), {});
    const auto takes_loose = hn::Gt(has_loose, hn::Zero(ints));
    for (int row = 0; row < playable; ++row) {
      const Ints kind = rows_[row].kind.get();
      const auto has_first =
          hn::RebindMask(ints, hn::Gt(rows_[row].mass[0].get(), hn::Zero(floats)));
      const Ints last_side = hn::IfThenElse(has_first, hn::Set(ints, 0b001), hn::Set(ints, 0b100));
      const Ints legal =
          hn::IfThenElse(hn::Eq(kind, hn::Set(ints, full_row)), hn::Set(ints, 0b111),
                         hn::IfThenZeroElse(hn::Eq(kind, hn::Zero(ints)), last_side));
      const Ints slots = hn::IfThenElse(
          takes_loose, hn::And(uneven_[row].loose.get(), hn::Set(ints, loose_slot_bits)), legal);
      marks_[row / rows_in_word].add(hn::ShiftLeftSame(slots, 4 * (row % rows_in_word)));
    }
  }

  void list_choices(int lane) {
    int count = 0;
    for (int word = 0; word < std::ssize(marks_); ++word) {
      for (uint32_t marks = marks_[word][lane]; marks != 0; marks &= marks - 1) {
        choices_[count++] = 32 * word + std::countr_zero(marks);
      }
    }
    count_ = count;
  }

  void find_loads() {
    for (int lane = 0; lane < lane_count(); lane += double_count()) {
      Doubles least = all(no_limit);
      Doubles height_moment = all(0);
      Doubles mass_above = all(0);
      RowLoad* const loads = loads_.data();
      survey(rows_, uneven_, top_, lane, nullptr,
             [&](int row, Doubles mass, const Side& along, const Side& across) HWY_ATTR {
               RowLoad& load = loads[row];
               const auto keep = [&](Doubles values, Lanes& place)
                                     HWY_ATTR { hn::Store(values, doubles, &place[lane]); };
               const Doubles share = hn::Div(all(1), mass);
               const auto keep_side = [&](const Side& side, int axis) HWY_ATTR {
                 least = hn::Min(least, side.margin(hn::Mul(side.moment, share)));
                 keep(side.middle, load.middle[axis]);
                 keep(side.moment, load.moment[axis]);
                 keep(hn::Mul(hn::Add(side.high, side.low), all(0.5)), load.contact_centre[axis]);
                 keep(hn::Mul(hn::Sub(side.high, side.low), all(0.5)), load.contact_reach[axis]);
               };
               keep_side(along, along_axis(row));
               keep_side(across, across_axis(row));
               height_moment =
                   hn::MulAdd(hn::Add(mass, mass_above), all(block_height / 2), height_moment);
               mass_above = mass;
               keep(mass, load.mass);
               keep(height_moment, load.height_moment);
               keep(least, load.least_from_here);
               keep(across.underside, load.underside);
             });
    }
  }

  template <bool are_loose>
  HWY_INLINE void describe(int lane, int choice, Trials& trials, int trial) const {
    const int row = choice >> 2;
    const int slot = choice & 3;
    const int across = across_axis(row);
    const RowLoad& own = loads_[row];
    const RowLoad& above = loads_[row + 1];
    const double mass = rows_[row].mass[slot][lane];
    const double middle = own.middle[across][lane];
    const double moment = mass * (middle + slot_centre(slot));
    trials.row[trial] = row;
    trials.mass[trial] = mass;
    trials.moment[across][trial] = moment;
    trials.moment[1 - across][trial] = mass * own.middle[1 - across][lane];

    double leaning = 0;
    if constexpr (!are_loose) {
      const UnevenRow& uneven = uneven_[row];
      std::array tops{uneven.excess[0][lane], uneven.excess[1][lane], uneven.excess[2][lane]};
      tops[slot] = missing;
      const double change = double{resting_on(tops).slope} - uneven.slope[lane];
      trials.slope_change[across][trial] = change;
      trials.slope_change[1 - across][trial] = 0;
      trials.height_moment[trial] = above.height_moment[lane];
      leaning = change * above.height_moment[lane];
    }

    // How far each of the two lines lies from the row's centre, towards the side that goes.
    const double underside = own.underside[lane];
    const double own_line = (own.moment[across][lane] - moment + leaning) / (own.mass[lane] - mass);
    const double line_above = (above.moment[across][lane] + leaning) / above.mass[lane];
    const double outwards = slot - 1;
    const double furthest = std::max(outwards * (own_line - underside),
                                     outwards * (line_above - (2 * middle - underside)));
    constexpr std::array<double, 3> new_edge{block_width / 2, no_limit, block_width / 2};
    trials.margin[trial] = new_edge[slot] - furthest;
  }

  // Sets margins() for one tower's choices, and gives the greatest. Those that cannot tie with it
  // may be set to any value that cannot either.
  template <bool are_loose>
  HWY_NOINLINE double try_choices(int lane) {
    double greatest = -no_limit;
    // From the top, since the rows above a loose block may already rule it out, and all below it.
    for (int end = count_; end > 0; end -= double_count()) {
      int row = are_loose ? choices_[end - 1] >> 2 : top_;
      const double least_above = are_loose ? loads_[row + 1].least_from_here[lane] : no_limit;
      if (least_above < greatest - 1 / steps_in_a_mm - 2 * error_) {
        std::fill_n(margins(), end, least_above);
        break;
      }
      Trials trials;
      for (int trial = 0; trial < double_count(); ++trial) {
        describe<are_loose>(lane, choices_[std::max(end - double_count() + trial, 0)], trials,
                            trial);
      }
      const auto get = [](const Lanes& values) HWY_ATTR { return hn::Load(doubles, values.lanes); };
      Doubles least = hn::Min(get(trials.margin), all(least_above));
      for (; row >= 0; --row) {
        const RowLoad& load = loads_[row];
        const auto is_lighter = hn::Ge(get(trials.row), all(row));
        const Doubles share = hn::Div(
            all(1),
            hn::Sub(all(load.mass[lane]), hn::IfThenElseZero(is_lighter, get(trials.mass))));
        for (const int axis : {0, 1}) {
          Doubles moment = hn::Sub(all(load.moment[axis][lane]),
                                   hn::IfThenElseZero(is_lighter, get(trials.moment[axis])));
          if constexpr (!are_loose) {
            const Doubles lever = hn::Min(get(trials.height_moment), all(load.height_moment[lane]));
            moment = hn::MulAdd(get(trials.slope_change[axis]), lever, moment);
          }
          const Doubles off_centre =
              hn::MulSub(moment, share, all(load.contact_centre[axis][lane]));
          least = hn::Min(least, hn::Sub(all(load.contact_reach[axis][lane]), hn::Abs(off_centre)));
        }
      }
      hn::StoreU(least, doubles, margins() + end - double_count());
      greatest = std::max(greatest, hn::GetLane(hn::MaxOfLanes(doubles, least)));
    }
    return greatest;
  }

  // With room in front, for the lanes of the lowest vector that hold no choice.
  double* margins() { return &margins_[most_lanes]; }

  const LaneRow* rows_ = nullptr;
  const UnevenRow* uneven_ = nullptr;
  int top_ = 0;
  double error_ = 0;
  std::vector<RowLoad> loads_;
  std::vector<PerLane<int32_t>> marks_;  // bit 4 * row + slot is set for each choice
  std::vector<int32_t> choices_;         // of one tower
  int count_ = 0;
  std::vector<double> margins_;
};

}  // namespace parlour::jenga::physical::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
