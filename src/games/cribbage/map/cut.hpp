// Frozen: see Plan.
#pragma once

#include "games/cribbage/map/starts.hpp"
#include "games/cribbage/solver/nominal_cost.hpp"

namespace parlour::cribbage {

// Cuts a map into tiles, which are solved at one go and are the file's chunks, and groups those
// into blocks. The cost of a start ranges from 0.1 ns to seconds, so the sizes follow a nominal
// time.
class MapCut {
 public:
  MapCut(const MapStarts& starts, const Shape& shape, const Detail& detail);

  const Tiling& tiles() const { return tiles_; }
  int64_t count() const { return divide_up(tiles_.count(), tiles_per_block_); }
  Range tiles_of(int64_t block) const;
  Range positions_of(int64_t block) const;
  // The nominal time of `size` starts that are like the one at `place`.
  double seconds(const MapStarts::Place& place, int64_t size) const;

 private:
  Workload workload(const MapStarts::Place& place, int64_t size) const;
  double most_seconds(int64_t size) const;
  int64_t tile_size() const;

  const MapStarts& starts_;
  Detail detail_;
  Tiling tiles_;
  int64_t tiles_per_block_ = 1;
};

}  // namespace parlour::cribbage
