// The games of one plane, for towers that keep their rows in order. A row is two planes.
//
// A pick is a kind of row and a rank k among the rows of that kind. To find that row in every tower
// at once, k is held as a binary counter with a plane for each digit, and each row of the kind
// subtracts 1 from it. The row at which it borrows past its top digit is the one. Two rows can
// borrow only once from digit 1, and four only once from digit 2, so rows are taken four at a time
// and the higher digits are touched once for all four.

// Highway includes this file once for each target.
#if defined(PARLOUR_JENGA_RANDOM_ROW_GAMES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PARLOUR_JENGA_RANDOM_ROW_GAMES_INL
#undef PARLOUR_JENGA_RANDOM_ROW_GAMES_INL
#else
#define PARLOUR_JENGA_RANDOM_ROW_GAMES_INL
#endif

#include <hwy/highway.h>

#include "games/jenga/random/logic-inl.hpp"
#include "games/jenga/random/plane_picker-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace parlour::jenga::HWY_NAMESPACE {

// `last` says that the next block to go is the row's last: it is half, or will lose its centre. So
// a move always clears `full` and flips `last`, and a spent row has neither.
struct Row {
  PlaneWords full;
  PlaneWords last;
};

struct OfWantedKind {
  template <class Bits>
  static constexpr HWY_INLINE Bits of(Bits full, Bits last, Bits wants_half) {
    return full ^ (wants_half & (full | last));
  }
};

// Those of the borrows `found` that `first` caused.
struct ByFirst {
  template <class Bits>
  static constexpr HWY_INLINE Bits of(Bits digit, Bits first, Bits found) {
    return without(first, digit) & found;
  }
};

// Subtracts two planes from one digit of a counter, and remembers which of them borrowed.
class Subtraction {
 public:
  HWY_INLINE Subtraction(Plane& digit, Plane first, Plane second)
      : before_(digit), first_(first), borrows_(logic<Borrow>(digit, first, second)) {
    digit = logic<Parity>(digit, first, second);
  }

  HWY_INLINE Plane borrows() const { return borrows_; }
  HWY_INLINE Plane by_first(Plane found) const { return logic<ByFirst>(before_, first_, found); }
  HWY_INLINE Plane by_second(Plane found) const { return found ^ by_first(found); }

 private:
  Plane before_, first_, borrows_;
};

template <int rank_digits>
class RowGames {
 public:
  HWY_INLINE void start(const RandomPoint& point, int64_t first_tower, Plane playing, Row* rows) {
    first_tower_ = first_tower;
    rows_ = rows;
    playing_ = playing;
    new_halves_.store(hn::Zero(groups));
    picks_in_planes_ = PlanePicker<rank_digits>::suits(point);
    if (picks_in_planes_) {
      plane_picker_.start(point, playing);
    } else {
      picker_.start(point, playing);
    }
  }

  // The towers that made the last move.
  HWY_INLINE Plane playing() const { return playing_; }
  int64_t first_tower() const { return first_tower_; }

  HWY_INLINE void add_row(int64_t row, Plane sides) {
    rows_[row].full.store(playing_);
    rows_[row].last.store(without(playing_, sides));
  }

  // The first half of a turn.
  HWY_NOINLINE void pick(const RandomPoint& point, int64_t turn, const LeadingBits& leading) {
    wants_half_ = picks_in_planes_ ? plane_picker_.pick(point, first_tower_, turn, leading, rank_)
                                   : pick_in_lanes(point, turn, leading, rank_);
  }

  // The second half. Returns the towers that have just found no move to make.
  HWY_NOINLINE Plane move(const RandomPoint& point, int64_t turn, int64_t lowest) {
    const Plane were_playing = playing_;
    take_blocks(rows_ + lowest, rows_ + point.rows + turn / 3);
    if (picks_in_planes_)
      plane_picker_.finish_turn(turn, playing_, wants_half_, new_halves_.load());
    return hn::Xor(were_playing, playing_);
  }

 private:
  // The same as PlanePicker::pick.
  HWY_INLINE Plane pick_in_lanes(const RandomPoint& point, int64_t turn, const LeadingBits& leading,
                                 Plane* rank) {
    StepShorts codes[steps_per_turn];
    picker_.pick(point, first_tower_, turn, leading, 1 << rank_digits, new_halves_, codes);
    Plane digits[8];
    digit_planes(codes, digits);
    for (int digit = 0; digit < rank_digits; ++digit) rank[digit] = digits[digit];
    return hn::Not(digits[rank_digits]);
  }

  // Reads up to three rows past `end`, which are empty.
  HWY_INLINE void take_blocks(Row* begin, const Row* end) {
    // These copies can stay in registers while the rows are written.
    const Plane wants_half = wants_half_;
    Plane rank[rank_digits];
#pragma GCC unroll 8
    for (int digit = 0; digit < rank_digits; ++digit) rank[digit] = rank_[digit];
    Plane new_halves = hn::Zero(groups);
    for (Row* four = begin; four < end; four += 4) {
      const Subtraction lower(rank[0], candidates(four[0], wants_half),
                              candidates(four[1], wants_half));
      const Subtraction upper(rank[0], candidates(four[2], wants_half),
                              candidates(four[3], wants_half));
      const Subtraction pairs(rank[1], lower.borrows(), upper.borrows());
      Plane found = pairs.borrows();
#pragma GCC unroll 8
      for (int digit = 2; digit < rank_digits; ++digit) {
        const Plane before = rank[digit];
        rank[digit] = before ^ found;
        found = without(found, before);
      }
      take(four[0], lower.by_first(pairs.by_first(found)), new_halves);
      take(four[1], lower.by_second(pairs.by_first(found)), new_halves);
      take(four[2], upper.by_first(pairs.by_second(found)), new_halves);
      take(four[3], upper.by_second(pairs.by_second(found)), new_halves);
    }
    // A counter ends at its rank less the rows of its kind, which is 0 only if there are none.
    playing_ = rank[0];
    for (int digit = 1; digit < rank_digits; ++digit) playing_ = playing_ | rank[digit];
    new_halves_.store(new_halves);
  }

  static HWY_INLINE Plane candidates(const Row& row, Plane wants_half) {
    return logic<OfWantedKind>(row.full.load(), row.last.load(), wants_half);
  }

  static HWY_INLINE void take(Row& row, Plane picked, Plane& new_halves) {
    const Plane last = row.last.load() ^ picked;
    row.last.store(last);
    row.full.store(without(row.full.load(), picked));
    new_halves = hn::OrAnd(new_halves, picked, last);
  }

  RowPicker picker_;
  PlanePicker<rank_digits> plane_picker_;
  Plane rank_[rank_digits];
  Plane wants_half_;
  Plane playing_;
  PlaneWords new_halves_;
  int64_t first_tower_;
  Row* rows_;
  bool picks_in_planes_;
};

}  // namespace parlour::jenga::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
