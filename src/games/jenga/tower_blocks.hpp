// Frozen: see Plan.
#pragma once

#include <algorithm>

#include "study/sampled.hpp"

namespace parlour::jenga {

// Every stretch of towers begins at a multiple of `most_towers`.
inline SampleCut tower_blocks(const Sweep& sweep, int64_t most_towers, int64_t most_points) {
  const int64_t towers = samples_per_point(sweep);
  const int64_t size = towers > most_towers
                           ? most_towers
                           : std::clamp<int64_t>(most_points, 1, most_towers / towers) * towers;
  return {Tiling(shape_with_samples(sweep), size), most_points, most_towers};
}

}  // namespace parlour::jenga
