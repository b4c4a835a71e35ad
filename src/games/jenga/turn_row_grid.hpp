// The dimensions `turn` and `row` of jenga.random and jenga.exact, and the datasets along them.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "study/output.hpp"
#include "study/sweep.hpp"

namespace parlour::jenga {

// Sized for the sweep's tallest tower.
struct TurnRowGrid {
  explicit TurnRowGrid(const Sweep& sweep);

  int64_t cells() const { return turns * rows; }
  // Of a dataset [axes, turn, row].
  Tiling chunks(const Sweep& sweep, int64_t chunk_size) const;
  std::vector<Axis> dimensions() const {
    return {Axis::counting("turn", turns), Axis::counting("row", rows)};
  }

  int64_t turns;
  int64_t rows;
};

// Puts a dataset [axes, turn, row] one turn at a time, and holds only a chunk of it.
class GridWriter {
 public:
  // `chunk_size` is the plan's for this dataset, and at least one turn's rows.
  GridWriter(Output& output, std::string dataset, const Sweep& sweep, int64_t chunk_size,
             int64_t first_point);

  // The rows of the present turn, all 0 until they are set.
  std::span<double> rows() { return std::span(values_).subspan(filled_, grid_.rows); }
  // After a point's last turn comes the next point's first.
  void next_turn();

 private:
  Output& output_;
  std::string dataset_;
  TurnRowGrid grid_;
  Tiling chunks_;
  int64_t first_;  // the position of values_[0]
  int64_t end_;    // and of the next chunk
  int64_t filled_ = 0;
  std::vector<double> values_;
};

}  // namespace parlour::jenga
