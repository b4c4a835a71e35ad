// The plans of exact studies, in which a point's values follow from its parameters alone. A study
// says how to solve some points. Reuse, polling, columns and findings are then the same for all.
#pragma once

#include <span>
#include <vector>

#include "study/columns.hpp"
#include "study/plan.hpp"

namespace parlour {

// The points of a block that no earlier result has, in the block's order.
struct Unsolved {
  std::span<const int64_t> points;
  Poll poll;  // of all of them

  // Calls solve(point, its poll) for each. A point that takes under a millisecond need not poll.
  template <class Solve>
  void for_each(const Solve& solve) const {
    constexpr int64_t points_between_polls = 64;
    for (int64_t i = 0; i < std::ssize(points); ++i) {
      const Poll of_point = poll.part(i, std::ssize(points));
      if (i % points_between_polls == 0) of_point(0);
      solve(points[i], of_point);
    }
  }
};

// What every such plan has. A study whose blocks fit neither kind below derives from this.
class ExactPlan : public Plan {
 public:
  double items() const override { return static_cast<double>(sweep_.points()); }
  // Shows each stored dataset that has one value a point.
  Table findings(const Stored& stored, const Totals& totals) const override;

 protected:
  explicit ExactPlan(const Sweep& sweep) : sweep_(sweep) {}

  const Sweep& sweep_;
};

// A block is some consecutive points, and puts their datasets itself, so a billion points need no
// totals. Only text waits in those, until all blocks are done.
class WholePointsPlan : public ExactPlan {
 public:
  int64_t chunk_size(std::string_view dataset) const override;
  Memory memory() const override;
  int64_t blocks() const final { return blocks_.count(); }
  double weight(int64_t block) const final;
  void compute(int64_t block, BlockOutput& output) const override;
  void finish(const Totals& totals, Output& output) const override;
  bool copies_twin() const final { return text_columns_ == 0; }

 protected:
  // `blocks` is the cut, a tiling of the sweep's shape.
  WholePointsPlan(const Sweep& sweep, Tiling blocks);

  virtual void solve(const Unsolved& unsolved, Columns& columns) const = 0;
  // Roughly, for the weights.
  virtual double nanoseconds(int64_t point) const = 0;

  const Tiling blocks_;

 private:
  std::vector<const Dataset*> stored_columns_;
  int text_columns_ = 0;
};

// A block does one part of the work on some points, and adds to the totals. The datasets follow
// from those at the end. So a point may take many blocks, and have text or a list of unforeseen
// length.
class PointsInPartsPlan : public ExactPlan {
 public:
  void compute(int64_t block, BlockOutput& output) const final;
  void finish(const Totals& totals, Output& output) const override;

 protected:
  struct Work {
    std::vector<int64_t> points;
    int64_t part = 0;  // each point has a part 0
  };

  using ExactPlan::ExactPlan;

  // The cut.
  virtual Work work_of(int64_t block) const = 0;
  virtual void solve(const Unsolved& unsolved, int64_t block, Totals& totals) const = 0;
  // Adds what all the parts of a point would.
  virtual void restore(const EarlierPoint& earlier, int64_t point, Totals& totals) const = 0;
  virtual void fill(const Totals& /*totals*/, Columns& /*columns*/) const {}
};

// The cut in which each block is one part of one point.
class PartsOfPoints {
 public:
  void add_point(int64_t parts) { first_blocks_.push_back(blocks() + parts); }

  int64_t blocks() const { return first_blocks_.back(); }
  int64_t point_of(int64_t block) const;
  int64_t part_of(int64_t block) const { return block - first_blocks_[point_of(block)]; }

 private:
  std::vector<int64_t> first_blocks_{0};
};

}  // namespace parlour
