// The datasets that label a dimension.
#pragma once

#include <functional>
#include <vector>

#include "study/layout.hpp"

namespace parlour {

struct Label {
  Dataset dataset;
  const Axis* values;
};

// A dimension's scale, and then for the dimension of linked axes a coordinate for each. An axis
// that declares exact parts, or whose doubles do not tell its values apart, is followed by its
// numerator and denominator.
std::vector<Label> labels_of(const Sweep& sweep, const Axis& dimension);

Tiling scale_chunks(const Dataset& scale, const Axis& axis);

// Gives `take` the values at `positions` of one of those datasets.
void with_scale_values(const Dataset& scale, const Axis& axis, Range positions,
                       const std::function<void(const Values&)>& take);

}  // namespace parlour
