#include "games/jenga/random/density_writer.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/parallel.hpp"
#include "games/jenga/random/tallies.hpp"

namespace parlour::jenga {

void unpack_row_counts(std::span<const uint64_t> cells, std::vector<int64_t>& counts) {
  counts.clear();
  if (std::ranges::all_of(cells, [](uint64_t cell) { return cell == 0; })) return;
  counts.resize(2 * cells.size());
  for (size_t row = 0; row < cells.size(); ++row) {
    counts[2 * row] = RowTally::full_count(cells[row]);
    counts[2 * row + 1] = RowTally::half_count(cells[row]);
  }
}

std::vector<int64_t> DensityScale::counts_behind(std::span<const double> means,
                                                 std::span<const double> errors) const {
  const double s = side_chance;
  const auto n = static_cast<double>(towers);
  std::vector<int64_t> counts;
  for (size_t row = 0; row < means.size(); ++row) {
    // A full row counts 1 + s and a half one 1, so the sum of squares less the sum is s (1 + s)
    // full.
    const double sum = n * means[row];
    const double squares = n * ((n - 1) * errors[row] * errors[row] + means[row] * means[row]);
    const double full = std::round(s > 0 ? (squares - sum) / (s * (1 + s)) : sum);
    counts.push_back(std::llround(full));
    counts.push_back(std::llround(sum - (1 + s) * full));
  }
  return counts;
}

namespace {

void fill_turn(const DensityScale& scale, std::span<const int64_t> counts, std::span<double> means,
               std::span<double> errors) {
  const double s = scale.side_chance;
  const auto n = static_cast<double>(scale.towers);
  if (scale.towers == 0) {
    std::ranges::fill(means, NAN);
    std::ranges::fill(errors, NAN);
  }
  for (size_t row = 0; row < counts.size() / 2; ++row) {
    const auto full = static_cast<double>(counts[2 * row]);
    const auto half = static_cast<double>(counts[2 * row + 1]);
    const double spent = n - full - half;
    means[row] = ((1 + s) * full + half) / n;
    // The squared differences of all pairs of towers: a sum in which nothing cancels.
    const double pairs = full * half * s * s + full * spent * (1 + s) * (1 + s) + half * spent;
    errors[row] = scale.towers > 1 ? std::sqrt(pairs / (n - 1)) / n
                                   : std::numeric_limits<double>::quiet_NaN();
  }
}

}  // namespace

void put_densities(const Sweep& sweep, Range points, std::span<const DensityScale> scales,
                   const Totals& totals, int64_t chunk_size, Output& output) {
  const TurnRowGrid grid(sweep);
  const Tiling chunks = grid.chunks(sweep, chunk_size);
  const int64_t first = chunks.tile_at(points.begin * grid.cells());
  for_each_in_parallel(chunks.tile_at(points.end * grid.cells() - 1) + 1 - first, [&](int64_t i) {
    const Range positions = chunks.range(first + i);
    std::vector<double> means;
    std::vector<double> errors;
    for (int64_t at = 0; at < positions.size(); at += grid.rows) {
      const int64_t key = (positions.begin + at) / grid.rows;
      const DensityScale& scale = scales[key / grid.turns - points.begin];
      const std::span<const int64_t> counts = totals.at("rows", key);
      // Beside a taller tower most chunks are empty, and those need not be put.
      if (counts.empty() && scale.towers > 0) continue;
      means.resize(positions.size());
      errors.resize(positions.size());
      fill_turn(scale, counts, std::span(means).subspan(at, grid.rows),
                std::span(errors).subspan(at, grid.rows));
    }
    output.put("row_density", positions.begin, means);
    output.put("row_density_stderr", positions.begin, errors);
  });
}

}  // namespace parlour::jenga
