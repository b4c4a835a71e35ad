#pragma once

#include <optional>
#include <vector>

#include "core/integers.hpp"

namespace parlour {

using Shape = std::vector<int64_t>;

// The number of values; empty where it needs more than 63 bits.
std::optional<int64_t> size_of(const Shape& shape);

// Up to `most` evenly spaced indices from 0..count-1, with both ends.
std::vector<int64_t> spread_indices(int64_t count, int64_t most);

// A tile seen as part of a matrix whose columns are the last dimension: either whole rows, or a
// stretch of one row.
struct Slab {
  Range rows;
  Range columns;
};

// Cuts an array into numbered tiles, each both a box (as an HDF5 chunk must be) and an unbroken
// range of row-major positions: the last dimensions are whole, the one before them is cut, and the
// rest have length 1. It cuts sweeps into blocks and datasets into chunks.
//
// Tilings nest: for a dataset with n values a point, Tiling(dataset's shape, n * tile_size()) cuts
// at the same points as this tiling of the points does.
class Tiling {
 public:
  // Tiles as large as `most_values` allows. size_of(shape) must exist.
  Tiling(Shape shape, int64_t most_values);
  // The same number of tiles, but as nearly equal as can be.
  static Tiling even(const Shape& shape, int64_t most_values);

  int64_t count() const { return count_; }
  // The size and shape of a full tile; the last one along the cut dimension may be shorter.
  int64_t tile_size() const { return thickness_ * inner_; }
  Shape tile_shape() const;

  Range range(int64_t tile) const;
  Slab slab(int64_t tile) const;
  // The coordinates of a tile's first value.
  Shape corner(int64_t tile) const;
  int64_t tile_at(int64_t position) const;

 private:
  Shape shape_;
  size_t cut_ = 0;         // the dimension that is cut
  int64_t inner_ = 1;      // the values in one step along it
  int64_t thickness_ = 1;  // the steps in a full tile
  int64_t pieces_ = 1;     // the tiles along it
  int64_t count_ = 0;
};

}  // namespace parlour
