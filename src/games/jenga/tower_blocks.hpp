// Frozen: see Plan.
#pragma once

#include "study/sweep.hpp"

namespace parlour::jenga {

// Cuts a sweep of sampled towers into blocks. Where a point has few towers, a block is some whole
// points and puts their datasets itself, so a million points need no totals. Otherwise a block is a
// stretch of one point's towers and adds to totals, from which Plan::finish puts the datasets.
class TowerBlocks {
 public:
  // Every stretch begins at a multiple of `most_towers`.
  TowerBlocks(const Sweep& sweep, int64_t most_towers, int64_t most_points);

  int64_t count() const { return tiles_.count(); }
  bool hold_whole_points() const { return tiles_.tile_size() >= towers_; }
  Range points(int64_t block) const { return tiles_.slab(block).rows; }
  Range towers(int64_t block) const { return tiles_.slab(block).columns; }
  int64_t most_points() const { return divide_up(tiles_.tile_size(), towers_); }

  // Plan::chunk_size of a dataset with a value for each tower.
  int64_t tower_chunk_size() const { return tiles_.tile_size(); }
  // Plan::chunk_size of a dataset with that many values for each point.
  int64_t point_chunk_size(int64_t values_per_point) const;
  // The points whose datasets are put together: by a block, or by one step of Plan::finish.
  const Tiling& point_groups() const { return point_groups_; }

 private:
  int64_t towers_;
  Tiling tiles_;
  Tiling point_groups_;
};

}  // namespace parlour::jenga
