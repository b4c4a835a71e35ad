#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "games/cribbage/solver/solver.hpp"
#include "study/sweep.hpp"

namespace parlour::cribbage {

// The axis a or b, for quick reading.
class Amounts {
 public:
  explicit Amounts(const Axis& axis);
  // Only the first of them, which still bounds the rest.
  Amounts first_only() const;

  int64_t size() const { return size_; }
  int64_t operator[](int64_t index) const {
    return list_.empty() ? first_ + index * step_ : list_[index];
  }
  // 0 unless the amounts are evenly spaced.
  int64_t step() const { return step_; }
  // No amount at these indices is greater.
  int64_t bound(Range indices) const;

 private:
  int64_t size_;
  int64_t first_ = 0;
  int64_t step_ = 0;
  int64_t greatest_;
  std::vector<int64_t> list_;
};

// The starts of a map, by their row-major position in [multiplier, rounding, a, b]. A plane is all
// of those with one multiplier and rounding. Where a and b are linked, a plane has a single row.
class MapStarts {
 public:
  struct Place {
    int64_t plane;
    int64_t row;
    int64_t column;
  };
  // A line shorter than this does not repay its setting up.
  static constexpr int64_t shortest_line = 32;

  explicit MapStarts(const Sweep& sweep);

  int64_t plane_size() const { return a.size() * b.size(); }
  int64_t planes() const {
    const int64_t points = sweep_.points();  // first, since it refuses a plane too large to count
    return points / plane_size();
  }
  int64_t a_at(int64_t row, int64_t column) const {
    return linked_a_ ? (*linked_a_)[column] : a[row];
  }
  bool are_linked() const { return linked_a_.has_value(); }
  int64_t largest_total() const { return a.bound({0, a.size()}) + b.bound({0, b.size()}); }
  Stakes stakes(int64_t plane) const;
  Place place_of(int64_t position) const {
    const int64_t row = position / b.size();
    return {row / a.size(), row % a.size(), position % b.size()};
  }
  // Whether a rectangle of starts is best taken row by row, rather than column by column.
  bool goes_by_rows(int64_t height, int64_t width) const;

  // May settle a rectangle of one plane, whose fates begin at `position`, in place of the solver.
  using Recall = std::function<bool(int64_t plane, const Slab& rectangle, int64_t position)>;
  // Leaves the fates of a tile's starts in solver.fates, counted from the tile's first.
  void solve(const Slab& tile, Solver& solver, const Recall& recall = nullptr) const;

  const Amounts a;
  const Amounts b;
  const int64_t max_games;
  const PeriodTable periods;

 private:
  void add_rectangle(Range rows, Range columns, int64_t position, Solver& solver) const;
  void add_one_by_one(Range rows, Range columns, int64_t position, Solver& solver) const;

  const Sweep& sweep_;
  const Axis& multipliers_;
  std::vector<Rounding> roundings_;
  std::optional<Amounts> linked_a_;
};

}  // namespace parlour::cribbage
