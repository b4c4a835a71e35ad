#pragma once

#include <atomic>
#include <mutex>
#include <span>
#include <vector>

#include "core/stopwatch.hpp"
#include "engine/compute/schedule.hpp"
#include "journal/index.hpp"
#include "journal/reader.hpp"

namespace parlour {

// A bar on a terminal, and an occasional plain line in a log.
class ProgressLine {
 public:
  explicit ProgressLine(double first_line_at) : next_line_at_(first_line_at) {}
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  // `details` follows the percentage.
  void show(const std::string& name, double share, const std::string& details);

 private:
  Stopwatch since_start_;
  double next_line_at_;
};

// Shows how much of the file has been written. Any number of threads may use it at once.
class WritingMeter {
 public:
  WritingMeter(const Path& output, const JournalIndex& journals, int64_t sweeps);

  void add_chunks(std::span<const BlockChunk> chunks);
  void add_sweep() { done_ += bytes_as_slow_as_a_sweep; }
  // May be called as often as is convenient.
  void show();

 private:
  static constexpr double bytes_as_slow_as_a_sweep = 1e6;

  std::string name_;
  double all_ = 0;
  std::atomic<double> done_ = 0;
  std::mutex showing_;
  Stopwatch since_shown_;
  ProgressLine line_{1};
};

// Shows how far the sweep that is being worked on has come.
class ProgressMeter {
 public:
  ProgressMeter(const Job& job, const std::vector<SavedBlocks>& saved, const Schedule& schedule);

  // The weight that all ranks have done in this batch, by sweep.
  void show(std::span<const double> weights, bool ends_batch);

 private:
  void turn_to(int64_t sweep);
  void show_sweep();

  const Job& job_;
  const std::vector<SavedBlocks>& saved_;
  const Schedule& schedule_;
  std::vector<double> weights_before_batch_;
  std::vector<double> weights_;  // of this run
  ProgressLine line_{10};
  Stopwatch since_shown_;

  // Of the sweep on show.
  int64_t sweep_ = -1;
  double weight_in_all_ = 0;
  double weight_saved_ = 0;
  double weight_at_turn_ = 0;
  Stopwatch since_turn_;
};

}  // namespace parlour
