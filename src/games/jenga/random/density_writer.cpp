#include "games/jenga/random/density_writer.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "games/jenga/parameters.hpp"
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

DensityWriter::DensityWriter(Output& output, const Sweep& sweep, int64_t chunk_size,
                             int64_t first_point)
    : sweep_(sweep),
      turns_(TurnRowGrid(sweep).turns),
      towers_(sweep.setting(keys::towers)),
      means_(output, "row_density", sweep, chunk_size, first_point),
      errors_(output, "row_density_stderr", sweep, chunk_size, first_point),
      point_(first_point) {}

void DensityWriter::add_turn(std::span<const int64_t> counts) {
  if (turn_ == 0) side_chance_ = sweep_.at(keys::side_chance, point_).to_double();
  const double s = side_chance_;
  const auto n = static_cast<double>(towers_);
  const std::span<double> means = means_.rows();
  const std::span<double> errors = errors_.rows();
  for (size_t row = 0; row < counts.size() / 2; ++row) {
    const auto full = static_cast<double>(counts[2 * row]);
    const auto half = static_cast<double>(counts[2 * row + 1]);
    const double spent = n - full - half;
    means[row] = ((1 + s) * full + half) / n;
    // The squared differences of all pairs of towers: a sum in which nothing cancels.
    const double pairs = full * half * s * s + full * spent * (1 + s) * (1 + s) + half * spent;
    errors[row] =
        towers_ > 1 ? std::sqrt(pairs / (n - 1)) / n : std::numeric_limits<double>::quiet_NaN();
  }
  means_.next_turn();
  errors_.next_turn();
  if (++turn_ == turns_) {
    turn_ = 0;
    ++point_;
  }
}

}  // namespace parlour::jenga
