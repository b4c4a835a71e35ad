// row_density and its standard error, from the counts of a RowTally.
#pragma once

#include <span>
#include <vector>

#include "games/jenga/turn_row_grid.hpp"

namespace parlour::jenga {

// One turn's counts as Totals keeps them: full and half for row 0, then for row 1, and so on. It is
// empty if no tower is still playing.
void unpack_row_counts(std::span<const uint64_t> cells, std::vector<int64_t>& counts);

// Puts both datasets for consecutive points.
class DensityWriter {
 public:
  DensityWriter(Output& output, const Sweep& sweep, int64_t chunk_size, int64_t first_point);

  // Takes every turn of the sweep's grid in order, point after point.
  void add_turn(std::span<const int64_t> counts);

 private:
  const Sweep& sweep_;
  int64_t turns_;
  int64_t towers_;
  GridWriter means_;
  GridWriter errors_;
  int64_t point_;
  int64_t turn_ = 0;
  double side_chance_ = 0;
};

}  // namespace parlour::jenga
