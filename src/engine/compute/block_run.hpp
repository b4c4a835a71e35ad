#pragma once

#include <array>
#include <atomic>
#include <functional>
#include <mutex>
#include <set>

#include "core/poll.hpp"
#include "core/state.hpp"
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

  Keeper* keeper() override { return own_keeper; }
  const Stored* twin() const override;
  void copy_from_twin(std::string_view dataset, Range positions) override;

  bool took_earlier() const { return took_earlier_; }
  int64_t chunks() const { return std::ssize(chunks_); }
  // Of all the values and totals that the block gave.
  uint64_t digest() const;

  // What it has put so far. A chunk that it then puts again is passed over.
  void visit(State& state);

  Keeper* own_keeper = nullptr;

 private:
  int64_t place_of(std::string_view dataset) const;
  void take(int64_t array, const Chunk& chunk);

  const PlannedSweep& planned_;
  TakeChunk take_chunk_;
  TakeShare take_share_;
  std::atomic<bool> took_earlier_ = false;
  std::mutex noting_;
  std::set<std::array<int64_t, 2>> chunks_;  // by array and index
  uint64_t chunks_digest_ = 0;
};

}  // namespace parlour
