#pragma once

#include <memory>
#include <string>
#include <vector>

#include "study/plan.hpp"

namespace parlour {

// A stored dataset with its sizes.
struct Array {
  std::string name;
  const Dataset* declared;
  std::vector<std::string> dimensions;
  Shape shape;
  Tiling chunks;

  int64_t size() const { return size_of(shape).value(); }
  // The chunks that `values` fill when put at `first`. Throws std::logic_error unless they are of
  // a type that fits, and fill whole chunks.
  Range chunks_filled(int64_t first, const Values& values) const;
};

// What a sweep stores.
struct Layout {
  Layout(const Sweep& sweep, const Plan& plan, const Totals& totals);

  std::vector<Axis> dimensions;  // those that an array uses, axes first
  std::vector<Array> arrays;     // in the study's order

 private:
  std::vector<std::shared_ptr<const Dataset>> widened_;
};

// The bytes of one number of that type.
int width_of(Type type);

int64_t size_of(const Values& values);
Values part_of(const Values& values, Range part);

}  // namespace parlour
