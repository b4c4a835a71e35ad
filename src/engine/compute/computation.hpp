#pragma once

#include "engine/compute/progress_meter.hpp"
#include "engine/compute/workers.hpp"
#include "engine/destination.hpp"

namespace parlour {

// Computes the blocks that are not yet saved, batch by batch. Every rank keeps one.
class Computation {
 public:
  Computation(const Job& job, const RunOptions& options, Communicator& ranks, Stop& stop,
              std::vector<SavedBlocks> saved);

  // Returns when all are in the journal, or there is a stop. Only the lead has a `claimed`.
  void run(JournalWriter& journal, double block_memory, const Destination* claimed);

  bool has_advanced() const { return blocks_now_ > 0 || has_saved_; }
  bool is_finished() const;
  std::string saved_so_far(size_t blocks_part_way) const;

 private:
  std::string describe_machine() const;
  std::string whole_blocks_saved() const;
  void announce(const std::string& machine, size_t blocks_part_way) const;
  bool watch(const Workers& workers, BlockQueue& queue, ProgressMeter& meter,
             const Destination* claimed);
  void check_faults(const Workers& workers, const Destination* claimed) const;

  const Job& job_;
  const RunOptions& options_;
  Communicator& ranks_;
  Stop& stop_;

  const std::vector<SavedBlocks> saved_;
  Schedule schedule_;
  int64_t blocks_before_ = 0;
  int64_t blocks_now_ = 0;  // of all ranks, with those that settled points did not need
  std::vector<int64_t> blocks_computed_;  // by sweep, in this run
  bool has_saved_ = false;                // on any rank
};

}  // namespace parlour
