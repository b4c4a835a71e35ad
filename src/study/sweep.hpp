#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/philox.hpp"
#include "study/study.hpp"
#include "study/tiling.hpp"

namespace parlour {

// The one dimension that linked axes share.
inline constexpr std::string_view linked_dimension = "point";

// A study with a value for every parameter, each within its limits. Each axis is a dimension,
// except that linked axes move in step along one. A point is one place in those dimensions; points
// are numbered in row-major order, so the last dimension varies fastest.
struct Sweep {
  std::string name;
  const Study* study = nullptr;
  int64_t seed = 0;
  std::vector<Axis> axes;             // in the study's order, less the absent ones
  std::vector<Axis> settings;         // likewise, with one value each
  std::vector<Axis> later_defaults;   // of every parameter that was added later, absent or not
  std::vector<std::string> together;  // the linked axes, in the study's order
  bool is_unfinished = false;         // in a snapshot
  std::vector<std::string> store;     // the optional datasets wanted, in the study's order
  std::string place;                  // where the sweep begins, as in "sweep.toml:4"
  std::map<std::string, std::string, std::less<>> places;  // the same for each key that was given

  // The values of any parameter, also of one that is absent.
  const Axis& values_of(std::string_view parameter) const;
  template <class Typed>
  const Axis& axis(AxisKey<Typed> key) const {
    return values_of(key.name);
  }
  template <class Typed>
  Typed setting(SettingKey<Typed> key) const {
    return typed<Typed>(values_of(key.name).value(0));
  }
  template <class Typed>
  Typed at(AxisKey<Typed> key, int64_t point) const {
    return typed<Typed>(value_at(point, key.name));
  }

  bool was_given(std::string_view key) const { return places.contains(key); }
  bool stores(std::string_view dataset) const;
  bool is_linked(std::string_view axis_name) const;
  // The names of the dimensions of the points.
  std::vector<std::string> dimensions() const;
  // Those that the dataset declares, with absent axes left out and linked ones joined.
  std::vector<std::string> dimensions_of(const Dataset& dataset) const;

  Shape shape() const;
  // Refuses a sweep with 2^63 points or more.
  int64_t points() const;
  // How many points in a row have the same place along one of its axes.
  int64_t stride_of(const Axis& wanted) const;
  // Where a point lies along one axis, and that axis's value there.
  int64_t index_at(int64_t point, std::string_view axis_name) const;
  Value value_at(int64_t point, std::string_view axis_name) const;

  // "layers=18 rules=official policy=block side_chance=2/3". An axis that was added later is left
  // out where it has its default.
  std::string point_text(int64_t point) const;
  // StreamKey::of("<study> seed=<seed> <point_text, less the seed>"). Under common random numbers
  // the word "common" stands for the point.
  StreamKey stream_key(int64_t point) const;

  // Throws BadInput, with the key's place in front of the cause and the fix.
  [[noreturn]] void refuse(std::string_view key, std::string_view cause_and_fix) const;
};

// The combinations of values along some of a sweep's dimensions, numbered in row-major order. The
// first points of a combination here and of one in the rest() add up to the point that has both.
class SubGrid {
 public:
  // The dimensions along which these axes lie.
  SubGrid(const Sweep& sweep, std::initializer_list<std::string_view> axis_names);
  SubGrid rest() const;

  int64_t size() const;
  int64_t first_point(int64_t index) const;
  int64_t index_at(int64_t point) const;

 private:
  Shape shape_;
  std::vector<bool> has_;  // by dimension
};

}  // namespace parlour
