// The order of work, which is no part of any format. So that an early look is useful, cheap sweeps
// come first, and every sampled point gets some samples before any gets many.
//
// Work comes in batches. Without a precision there is only one. With it, a batch takes each point
// that is still open up one rung, and then those points are judged.
#pragma once

#include <functional>
#include <map>
#include <vector>

#include "engine/communicator.hpp"
#include "engine/job.hpp"
#include "journal/writer.hpp"

namespace parlour {

// What earlier runs left of one sweep.
struct SavedBlocks {
  IndexSet counted;
  IndexSet lacking_chunks;  // counted, but to be computed again for their chunks

  int64_t whole_blocks() const { return counted.size() - lacking_chunks.size(); }
  bool is_whole(int64_t block) const {
    return counted.contains(block) && !lacking_chunks.contains(block);
  }
};

// Some blocks of one sweep, in order. They include those that are saved, or due to other shards.
struct Stage {
  int64_t sweep = 0;
  int64_t positions = 0;
  std::function<int64_t(int64_t position)> block_at;
  double nanoseconds = 0;
};

// Every rank keeps one, and they all come to the same decisions.
class Schedule {
 public:
  struct Settled {
    int64_t points = 0;
    int64_t of = 0;
  };

  Schedule(const Job& job, const std::vector<SavedBlocks>& saved);

  // Empty when all is done.
  std::vector<Stage> next_batch();
  // Once every rank has saved all of that batch. The blocks that a settled point no longer needs
  // are saved as done, with nothing in them. Gives their number.
  int64_t judge(JournalWriter& journal, Communicator& ranks);

  // Empty for a sweep with no precision.
  std::optional<Settled> settled(int64_t sweep) const;

 private:
  struct OpenPoint {
    int64_t point;
    int rung;
    int64_t first_block;  // of those that it needs to reach that rung
  };
  struct PointsToSettle {
    std::vector<OpenPoint> open;
    int64_t in_all = 0;
    bool is_in_batch = false;
  };

  void add_stages(int64_t sweep);
  PointsToSettle points_to_settle(int64_t sweep, const SavedBlocks& saved) const;
  Stage next_rungs(int64_t sweep) const;
  // This rank's share, for each open point of each sweep in the batch.
  std::vector<Moments> moments_in_batch(const Progress& saved) const;

  const Job& job_;
  std::vector<Stage> stages_;                    // still to come, of the sweeps with no precision
  std::map<int64_t, PointsToSettle> to_settle_;  // by sweep
};

}  // namespace parlour
