// row_density and its standard error, from the counts of a RowTally.
#pragma once

#include <span>
#include <vector>

#include "games/jenga/turn_row_grid.hpp"

namespace parlour::jenga {

// One turn's counts as Totals keeps them: full and half for row 0, then for row 1, and so on. It is
// empty if no tower is still playing.
void unpack_row_counts(std::span<const uint64_t> cells, std::vector<int64_t>& counts);

// What turns one point's counts into densities.
struct DensityScale {
  int64_t towers = 0;
  double side_chance = 0;

  // A mean and its standard error are two equations in the two counts. Their rounding moves the
  // solution by far less than a half, unless the towers are very many or sides very rare.
  bool determines_counts() const {
    const auto n = static_cast<double>(towers);
    return towers > 1 && n < 1e13 * (side_chance > 0 ? side_chance : 1);
  }
  std::vector<int64_t> counts_behind(std::span<const double> means,
                                     std::span<const double> errors) const;
};

// Puts both datasets for consecutive points, on all threads. `chunk_size` is the plan's.
void put_densities(const Sweep& sweep, Range points, std::span<const DensityScale> scales,
                   const Totals& totals, int64_t chunk_size, Output& output);

}  // namespace parlour::jenga
