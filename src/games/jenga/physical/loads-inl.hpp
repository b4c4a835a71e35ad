// What a survey (survey-inl.hpp) finds, kept by row, with what taking each block would do to it:
//  - The block leaves the loads of its own row and of those below.
//  - A side block takes one edge of two contacts with it. In a crooked tower a centre can too.
//  - If it was not loose, the slope on its row may change. That adds the change times a height
//    moment to every load. Code for which `may_lean` is false is only for loose blocks.

// Highway includes this file once for each target.
#if defined(PARLOUR_JENGA_PHYSICAL_LOADS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PARLOUR_JENGA_PHYSICAL_LOADS_INL
#undef PARLOUR_JENGA_PHYSICAL_LOADS_INL
#else
#define PARLOUR_JENGA_PHYSICAL_LOADS_INL
#endif

#include <array>
#include <vector>

#include "games/jenga/physical/survey-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace parlour::jenga::physical::HWY_NAMESPACE {

// A choice of block is 4 * row + slot, so that ties go to the least.
constexpr int no_choice = -4;

// A row and all above it, and what holds them up. Pairs are along x and along y.
template <class T>
struct Load {
  PerLane<T> mass;
  PerLane<T> height_moment;
  std::array<PerLane<T>, 2> moment;
  std::array<PerLane<T>, 2> low;  // the edges of the contact
  std::array<PerLane<T>, 2> high;
};

// A block that a tower might lose.
template <class T>
struct Candidate {
  PerLane<T> choice;
  PerLane<T> bound;  // on the margin that it leaves; -no_limit if it is out of the running
  PerLane<T> mass;
  std::array<PerLane<T>, 2> position;
  std::array<PerLane<T>, 2> slope_change;
  PerLane<T> height_moment;  // of the rows above
};

// A load once a candidate has gone.
template <class T, bool may_lean>
class EasedLoad {
 public:
  // `first_choice` is 4 times the load's row.
  HWY_INLINE EasedLoad(const Load<T>& load, Reals<T> first_choice, const Candidate<T>& gone)
      : load_(load),
        gone_(gone),
        lost_mass_(hn::IfThenElseZero(gone.choice.get() >= first_choice, gone.mass.get())),
        share_(all<T>(1) / (load.mass.get() - lost_mass_)) {}

  // To the edges of the contact as it was.
  HWY_INLINE Reals<T> margin(int axis) const {
    return Contact<T>{load_.low[axis].get(), load_.high[axis].get()}.margin(moment(axis), share_);
  }
  HWY_INLINE Reals<T> margin() const { return lesser(margin(0), margin(1)); }

 private:
  HWY_INLINE Reals<T> moment(int axis) const {
    const Reals<T> upright =
        hn::NegMulAdd(lost_mass_, gone_.position[axis].get(), load_.moment[axis].get());
    if constexpr (!may_lean) return upright;
    const Reals<T> lever = lesser(gone_.height_moment.get(), load_.height_moment.get());
    return hn::MulAdd(gone_.slope_change[axis].get(), lever, upright);
  }

  const Load<T>& load_;
  const Candidate<T>& gone_;
  Reals<T> lost_mass_;
  Reals<T> share_;
};

template <class T>
class Loads {
 public:
  // A 32-bit integer for each lane of Reals<T>.
  using NumberTag = hn::Rebind<int32_t, Tag<T>>;
  using Numbers = hn::Vec<NumberTag>;
  static constexpr NumberTag numbers{};

  explicit Loads(int most_rows) : rows_(most_rows) {}

  const Load<T>& operator[](int row) const { return rows_[row].load; }

  // Also gives 4 times the row that has the least margin.
  template <bool may_lean>
  HWY_NOINLINE Extent<T> find(const Surveyed<T>& towers, Reals<T>& tightest) {
    Kept* const rows = rows_.data();
    const Extent<T> extent = survey(
        towers, nullptr,
        [&](int index, int lengthwise, Reals<T> mass, const Side<T>& along, const Side<T>& across)
            HWY_ATTR {
              Kept& row = rows[index];
              const auto keep = [&](const Side<T>& side, int axis) HWY_ATTR {
                row.middle[axis].set(side.middle);
                row.load.moment[axis].set(side.moment);
                row.load.low[axis].set(side.contact.low);
                row.load.high[axis].set(side.contact.high);
              };
              row.load.mass.set(mass);
              keep(along, lengthwise);
              keep(across, 1 - lengthwise);
              row.underside.set(across.underside);
            });
    for (int index = 0; towers.is_crooked && index < towers.top; ++index) {
      rows[index].crossing[0].set(towers.crossing_below(index));
      rows[index].crossing[1].set(towers.crossing_above(index));
    }
    tightest = bound_blocks<may_lean>(towers);
    return extent;
  }

  template <bool may_lean>
  HWY_INLINE void describe(Numbers choice, Candidate<T>& candidate) const {
    const auto bits = [&](int mask) HWY_ATTR {
      return converted<T>(hn::And(choice, hn::Set(numbers, mask)));
    };
    const Flags<T> crosses_x = bits(4) > all<T>(0);
    const Reals<T> from_middle = hn::MulSub(bits(3), all<T>(block_width), all<T>(block_width));
    const Reals<T> number = converted<T>(choice);
    const Flags<T> is_none = number < all<T>(0);
    const Numbers row = place_of_row(choice);
    const Numbers block = row + hn::And(choice, hn::Set(numbers, 3)) * hn::Set(numbers, lanes);
    const Kept& first = rows_[0];
    candidate.choice.set(number);
    candidate.bound.set(hn::IfThenElse(is_none, all<T>(-no_limit), fetch(first.bound[0], block)));
    candidate.mass.set(fetch(first.mass[0], block));
    candidate.position[0].set(fetch(first.middle[0], row) +
                              hn::IfThenElseZero(crosses_x, from_middle));
    candidate.position[1].set(fetch(first.middle[1], row) +
                              hn::IfThenZeroElse(crosses_x, from_middle));
    if constexpr (may_lean) {
      const Reals<T> change = hn::IfThenZeroElse(is_none, fetch(first.slope_change[0], block));
      candidate.slope_change[0].set(hn::IfThenElseZero(crosses_x, change));
      candidate.slope_change[1].set(hn::IfThenZeroElse(crosses_x, change));
      candidate.height_moment.set(fetch(rows_[1].load.height_moment, row));
    }
  }

  // The load on the row of each lane's choice.
  template <bool may_lean>
  HWY_INLINE void fetch_load(Numbers choice, Load<T>& load) const {
    const Numbers row = place_of_row(choice);
    const Load<T>& first = rows_[0].load;
    load.mass.set(fetch(first.mass, row));
    if constexpr (may_lean) load.height_moment.set(fetch(first.height_moment, row));
    for (const int axis : {0, 1}) {
      load.moment[axis].set(fetch(first.moment[axis], row));
      load.low[axis].set(fetch(first.low[axis], row));
      load.high[axis].set(fetch(first.high[axis], row));
    }
  }

  // The least margin to the edges that move when the block goes.
  template <bool may_lean>
  HWY_INLINE Reals<T> margin_to_new_edges(Numbers choice, const Candidate<T>& candidate,
                                          bool is_crooked) const {
    const Numbers row = place_of_row(choice);
    const Numbers crosses_y = hn::AndNot(hn::ShiftRight<2>(choice), hn::Set(numbers, 1));
    const Numbers across = row + crosses_y * hn::Set(numbers, lanes);
    const Reals<T> position =
        hn::IfThenElse(converted<T>(crosses_y) > all<T>(0), candidate.position[1].get(),
                       candidate.position[0].get());
    Reals<T> leaning = all<T>(0);
    if constexpr (may_lean) {
      const auto& [x, y] = candidate.slope_change;
      leaning = (x.get() + y.get()) * candidate.height_moment.get();
    }
    const Load<T>& own = rows_[0].load;
    const Load<T>& above = rows_[1].load;
    const Reals<T> mass = candidate.mass.get();
    const Reals<T> own_line =
        (hn::NegMulAdd(mass, position, fetch(own.moment[0], across)) + leaning) /
        (fetch(own.mass, row) - mass);
    const Reals<T> line_above = (fetch(above.moment[0], across) + leaning) / fetch(above.mass, row);
    const Reals<T> underside = fetch(rows_[0].underside, row);
    const Reals<T> topside = hn::MulSub(all<T>(2), fetch(rows_[0].middle[0], across), underside);
    if (is_crooked)
      return margin_to_touched_edges(choice, own_line - underside, line_above - topside);
    const Reals<T> outwards = converted<T>(hn::And(choice, hn::Set(numbers, 3))) - all<T>(1);
    const Reals<T> furthest =
        greater(outwards * (own_line - underside), outwards * (line_above - topside));
    return hn::IfThenElse(outwards == all<T>(0), all<T>(no_limit),
                          all<T>(block_width / 2) - furthest);
  }

 private:
  static constexpr int lanes = hn::MaxLanes(Tag<T>());

  struct Kept {
    Load<T> load;
    std::array<PerLane<T>, 2> middle;
    PerLane<T> underside;                // across the row
    std::array<PerLane<T>, 2> crossing;  // of the rows below and above, if the tower is crooked
    // For the block in each slot, as in Candidate.
    std::array<PerLane<T>, 3> mass;
    std::array<PerLane<T>, 3> bound;
    std::array<PerLane<T>, 3> slope_change;
  };

  // How many values lie between lane 0 of a member of row 0, and each lane of that member in the
  // row of the lane's choice.
  HWY_INLINE static Numbers place_of_row(Numbers choice) {
    const Numbers row = hn::ShiftRight<2>(greater(choice, hn::Zero(numbers)));
    return row * hn::Set(numbers, sizeof(Kept) / sizeof(T)) + hn::Iota(numbers, 0);
  }

  // A gather instruction is slower than these loads on Zen 3.
  HWY_INLINE static Reals<T> fetch(const PerLane<T>& member, Numbers places) {
    int32_t place[lanes];
    hn::StoreU(places, numbers, place);
    const T* const start = member.lanes;
    PerLane<T> values;
    for (int lane = 0; lane < lanes; ++lane)
      values[lane] = start[static_cast<uint32_t>(place[lane])];
    return values.get();
  }

  // The lines of gravity under and over the choice's row are measured from that row's centre.
  HWY_INLINE Reals<T> margin_to_touched_edges(Numbers choice, Reals<T> line_under,
                                              Reals<T> line_over) const {
    const Numbers row = place_of_row(choice);
    const Reals<T> taken = converted<T>(hn::And(choice, hn::Set(numbers, 3)));
    Blocks<T> before;
    Blocks<T> after;
    for (const int slot : {0, 1, 2}) {
      before[slot] = fetch(rows_[0].mass[slot], row) > all<T>(0);
      after[slot] = hn::AndNot(taken == all<T>(slot), before[slot]);
    }
    const auto margin_of = [&](int side, Reals<T> line) HWY_ATTR {
      const Reals<T> crossing = fetch(rows_[0].crossing[side], row);
      const Outline<T> old = outline_touched<T>(before, crossing);
      const auto [to_first, to_last] = outline_touched<T>(after, crossing);
      return lesser(hn::IfThenElse(to_first == old.to_first, all<T>(no_limit), line + to_first),
                    hn::IfThenElse(to_last == old.to_last, all<T>(no_limit), to_last - line));
    };
    return lesser(margin_of(0, line_under), margin_of(1, line_over));
  }

  // The slopes that resting_on gives for a row less each block, less the slope that it has.
  HWY_INLINE static void find_slope_changes(const Surveyed<T>& towers, int row, Kept& kept) {
    const hn::Rebind<float, Tag<T>> narrow;
    const UnevenRow& uneven = towers.uneven[row];
    const auto top = [&](int slot) HWY_ATTR {
      return hn::Load(narrow, &uneven.excess[slot].lanes[towers.first_lane]);
    };
    const auto change = [&](auto drop, float span) HWY_ATTR {
      return converted<T>(drop / hn::Set(narrow, span)) - towers.part_of(uneven.slope);
    };
    kept.slope_change[0].set(change(lesser(top(1) - top(2), hn::Zero(narrow)), block_width));
    kept.slope_change[1].set(change(top(0) - top(2), 2 * block_width));
    kept.slope_change[2].set(change(greater(top(0) - top(1), hn::Zero(narrow)), block_width));
  }

  // A block leaves no more margin than the new edge above it does, nor than the higher rows have if
  // it leaves the slope as it is. Gives 4 times the row that has the least margin.
  template <bool may_lean>
  HWY_INLINE Reals<T> bound_blocks(const Surveyed<T> towers) {
    Reals<T> least = all<T>(no_limit);
    Reals<T> tightest = all<T>(0);
    Reals<T> first_choice = all<T>(4 * towers.top);
    Reals<T> height_moment = all<T>(0);
    Reals<T> mass_above = all<T>(0);
    Kept* const rows = rows_.data();
    for (int index = towers.top;; --index) {
      Load<T>& load = rows[index].load;
      const Reals<T> mass = load.mass.get();
      const Reals<T> share = all<T>(1) / mass;
      const auto margin_in = [&](int axis) HWY_ATTR {
        return Contact<T>{load.low[axis].get(), load.high[axis].get()}.margin(
            load.moment[axis].get(), share);
      };
      const Reals<T> margin = lesser(margin_in(0), margin_in(1));
      tightest = hn::IfThenElse(margin < least, first_choice, tightest);
      least = lesser(least, margin);
      first_choice -= all<T>(4);
      if constexpr (may_lean) {
        height_moment = hn::MulAdd(mass + mass_above, all<T>(block_height / 2), height_moment);
        mass_above = mass;
        load.height_moment.set(height_moment);
      }
      if (index == 0) return tightest;

      Kept& row = rows[index - 1];
      const int axis = across_axis(index - 1);
      const Reals<T> topside = hn::MulSub(all<T>(2), row.middle[axis].get(), row.underside.get());
      const Reals<T> overhang = hn::MulSub(load.moment[axis].get(), share, topside);
      if constexpr (may_lean) find_slope_changes(towers, index - 1, row);
      for (const int slot : {0, 1, 2}) {
        Reals<T> bound = least;
        Reals<T> line = overhang;
        if constexpr (may_lean) {
          const Reals<T> change = row.slope_change[slot].get();
          bound = hn::IfThenElse(change == all<T>(0), least, all<T>(no_limit));
          line = hn::MulAdd(change, height_moment * share, line);
        }
        if (slot == 0) bound = lesser(bound, all<T>(block_width / 2) + line);
        if (slot == 2) bound = lesser(bound, all<T>(block_width / 2) - line);
        row.bound[slot].set(bound);
        row.mass[slot].set(towers.part_of(towers.rows[index - 1].mass[slot]));
      }
    }
  }

  std::vector<Kept> rows_;
};

}  // namespace parlour::jenga::physical::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
