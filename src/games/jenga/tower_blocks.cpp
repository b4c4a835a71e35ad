#include "games/jenga/tower_blocks.hpp"

#include <algorithm>

#include "games/jenga/parameters.hpp"
#include "study/plan.hpp"

namespace parlour::jenga {
namespace {

Tiling tile_towers(const Sweep& sweep, int64_t most_towers, int64_t most_points) {
  const int64_t towers = sweep.setting(keys::towers);
  Shape shape = sweep.shape();
  shape.push_back(towers);
  if (!size_of(shape)) {
    sweep.refuse("towers", "the sweep has 2^63 towers or more in all; use fewer towers or points");
  }
  if (towers > most_towers) return {shape, most_towers};
  return {shape, std::clamp<int64_t>(most_points, 1, most_towers / towers) * towers};
}

}  // namespace

TowerBlocks::TowerBlocks(const Sweep& sweep, int64_t most_towers, int64_t most_points)
    : towers_(sweep.setting(keys::towers)),
      tiles_(tile_towers(sweep, most_towers, most_points)),
      point_groups_(sweep.shape(), hold_whole_points() ? this->most_points() : most_points) {}

int64_t TowerBlocks::point_chunk_size(int64_t values_per_point) const {
  const int64_t points = point_groups_.tile_size();
  return points > 1 ? points * values_per_point
                    : std::min(values_per_point, Plan::usual_chunk_size);
}

}  // namespace parlour::jenga
