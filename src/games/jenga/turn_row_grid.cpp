#include "games/jenga/turn_row_grid.hpp"

#include <algorithm>

#include "games/jenga/parameters.hpp"

namespace parlour::jenga {

TurnRowGrid::TurnRowGrid(const Sweep& sweep)
    : turns(6 * most_starting_rows(sweep) + 1),
      rows(sweep.axis(keys::layers).greatest().numerator + 2 * most_starting_rows(sweep)) {}

Tiling TurnRowGrid::chunks(const Sweep& sweep, int64_t chunk_size) const {
  Shape shape = sweep.shape();
  shape.insert(shape.end(), {turns, rows});
  return {shape, chunk_size};
}

GridWriter::GridWriter(Output& output, std::string dataset, const Sweep& sweep, int64_t chunk_size,
                       int64_t first_point)
    : output_(output),
      dataset_(std::move(dataset)),
      grid_(sweep),
      chunks_(grid_.chunks(sweep, chunk_size)),
      first_(first_point * grid_.cells()),
      end_(first_),
      values_(chunks_.tile_size()) {}

void GridWriter::next_turn() {
  if (filled_ == 0) end_ = chunks_.range(chunks_.tile_at(first_)).end;
  filled_ += grid_.rows;
  if (first_ + filled_ < end_) return;

  // Beside a taller tower most chunks are empty, and those need not be put.
  const std::span<double> chunk = std::span(values_).first(filled_);
  if (std::ranges::any_of(chunk, [](double value) { return value != 0; })) {
    output_.put(dataset_, first_, std::span<const double>(chunk));
    std::ranges::fill(chunk, 0);
  }
  first_ = end_;
  filled_ = 0;
}

}  // namespace parlour::jenga
