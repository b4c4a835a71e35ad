// The datasets that label a dimension.
#pragma once

#include <functional>
#include <vector>

#include "study/layout.hpp"

namespace parlour {

// The scale itself, then the numerator and denominator of an axis that declares exact parts, or
// whose doubles do not tell its values apart.
std::vector<Dataset> scale_datasets(const Study& study, const Axis& axis);

Tiling scale_chunks(const Dataset& scale, const Axis& axis);

// Gives `take` the values at `positions` of one of those datasets.
void with_scale_values(const Dataset& scale, const Axis& axis, Range positions,
                       const std::function<void(const Values&)>& take);

}  // namespace parlour
