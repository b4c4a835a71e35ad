#include "games/jenga/random/density_writer.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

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

DensityWriter::DensityWriter(Output& output, const Sweep& sweep, int64_t chunk_size,
                             int64_t first_point)
    : means_(output, "row_density", sweep, chunk_size, first_point),
      errors_(output, "row_density_stderr", sweep, chunk_size, first_point) {}

void DensityWriter::add_turn(const DensityScale& scale, std::span<const int64_t> counts) {
  const double s = scale.side_chance;
  const auto n = static_cast<double>(scale.towers);
  const std::span<double> means = means_.rows();
  const std::span<double> errors = errors_.rows();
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
  means_.next_turn();
  errors_.next_turn();
}

}  // namespace parlour::jenga
