#pragma once

#include <span>
#include <vector>

#include "engine/block_queue.hpp"
#include "system/stopwatch.hpp"

namespace parlour {

// Shows how far the first unfinished sweep has come: a bar on a terminal, and an occasional plain
// line in a log.
class ProgressMeter {
 public:
  ProgressMeter(const Job& job, const std::vector<SavedBlocks>& saved);
  ~ProgressMeter();

  // The blocks and the weight that all ranks have done in this run, by sweep.
  void show(std::span<const double> blocks, std::span<const double> weights);

 private:
  void turn_to(int64_t sweep, double weight_done);

  const Job& job_;
  const std::vector<SavedBlocks>& saved_;
  std::vector<double> blocks_to_do_;
  Stopwatch since_start_;
  double next_line_at_ = 10;

  // Of the sweep on show.
  int64_t sweep_ = -1;
  double weight_in_all_ = 0;
  double weight_saved_ = 0;
  double weight_at_turn_ = 0;
  Stopwatch since_turn_;
};

}  // namespace parlour
