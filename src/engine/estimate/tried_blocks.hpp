#pragma once

#include <map>

#include "engine/estimate/trial.hpp"

namespace parlour {

// The cost of the blocks that a job is to compute in one sweep, from trials of a few.
class TriedBlocks {
 public:
  TriedBlocks(const Job& job, int64_t sweep, int threads, const StopCheck& check_stop);

  Bounds seconds;  // of the processor
  Bounds longest_seconds;
  Bounds bytes;  // of their chunks

  bool saw_filled(size_t array) const;
  // About how many numbers in the sum of their totals are not 0; infinite if it cannot tell.
  double filled_totals() const;

 private:
  struct Candidate {
    int64_t block;
    double weight;
    double stands_for;  // so many blocks, itself included
  };

  void try_some();
  size_t nearest_tried(size_t candidate) const;

  const PlannedSweep& planned_;
  const StopCheck& check_stop_;
  std::vector<Candidate> candidates_;  // by rising weight
  std::map<size_t, BlockCost> tried_;  // by candidate
  double totals_ = 0;                  // of all the blocks, each counted by itself
};

}  // namespace parlour
