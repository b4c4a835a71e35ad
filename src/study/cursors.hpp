// Readers for a run of points. Neighbours share most of their values, which these look up only
// once.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "study/sweep.hpp"

namespace parlour {

// A point's place along one axis.
class AxisCursor {
 public:
  AxisCursor(const Sweep& sweep, std::string_view axis_name)
      : axis_(&sweep.values_of(axis_name)), stride_(sweep.stride_of(*axis_)) {}

  // Returns whether the value may have changed.
  bool move_to(int64_t point) {
    if (point >= first_point_ && point - first_point_ < stride_ && index_ >= 0) return false;
    const int64_t steps = point / stride_;
    first_point_ = steps * stride_;
    index_ = steps % axis_->size();
    return true;
  }

  const Axis& axis() const { return *axis_; }
  Value value() const { return axis_->value(index_); }

 private:
  const Axis* axis_;
  int64_t stride_;
  int64_t first_point_ = 0;  // of those in a row that have this index
  int64_t index_ = -1;
};

// Sweep::at for one axis.
template <class Typed>
class AxisReader {
 public:
  AxisReader(const Sweep& sweep, AxisKey<Typed> key) : cursor_(sweep, key.name) {}

  const Typed& at(int64_t point) {
    if (cursor_.move_to(point)) value_ = typed<Typed>(cursor_.value());
    return value_;
  }

 private:
  AxisCursor cursor_;
  Typed value_{};
};

// The texts behind Sweep::point_text and Sweep::stream_key.
class PointTexts {
 public:
  static PointTexts of_axes(const Sweep& sweep);  // with a space in front
  static PointTexts of_streams(const Sweep& sweep);

  // It lasts until the next call.
  std::string_view at(int64_t point);

 private:
  // " name=value", or nothing for an axis that was added later and has its default.
  struct Piece {
    AxisCursor cursor;
    const Axis* later_default = nullptr;
    std::string text;

    void rewrite();
  };

  void add_axes_but_the_seed(const Sweep& sweep);

  size_t opening_length_ = 0;  // of the text before the pieces
  std::vector<Piece> pieces_;
  std::string ending_;
  std::string text_;
};

}  // namespace parlour
