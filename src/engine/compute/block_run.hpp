#pragma once

#include <atomic>
#include <functional>

#include "core/poll.hpp"
#include "engine/job.hpp"

namespace parlour {

// Computes one block, and turns what it puts into chunks. Running, estimating and verifying all
// compute blocks this way.
class BlockRun : public BlockOutput {
 public:
  using TakeChunk = std::function<void(int64_t array, const Chunk&)>;
  using TakeShare = std::function<void(double share_done)>;

  BlockRun(const PlannedSweep& planned, TakeChunk take_chunk, TakeShare take_share)
      : planned_(planned), take_chunk_(std::move(take_chunk)), take_share_(std::move(take_share)) {}

  void put(std::string_view dataset, int64_t first, Values values) override;
  void poll(double share_done) override { take_share_(share_done); }

  std::optional<EarlierPoint> earlier(int64_t point) override;
  bool has_earlier() const override { return !planned_.earlier.empty(); }

  const Stored* twin() const override;
  void copy_from_twin(std::string_view dataset, Range positions) override;

  bool took_earlier() const { return took_earlier_; }
  int64_t chunks() const { return chunks_; }
  // Of all the values and totals that the block gave.
  uint64_t digest() const;

 private:
  int64_t place_of(std::string_view dataset) const;
  void take(int64_t array, const Chunk& chunk);

  const PlannedSweep& planned_;
  TakeChunk take_chunk_;
  TakeShare take_share_;
  std::atomic<bool> took_earlier_ = false;
  std::atomic<int64_t> chunks_ = 0;
  std::atomic<uint64_t> chunks_digest_ = 0;
};

}  // namespace parlour
