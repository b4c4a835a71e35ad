// Keeps the checkpoints of one block: what it has put, its finished pieces, and the one under way.
#pragma once

#include <atomic>
#include <map>

#include "core/resumable.hpp"
#include "engine/compute/block_run.hpp"
#include "engine/compute/save_times.hpp"
#include "journal/checkpoint.hpp"
#include "journal/writer.hpp"
#include "system/stop.hpp"

namespace parlour {

class BlockKeeper : public Keeper {
 public:
  BlockKeeper(CheckpointName name, BlockRun& run, JournalWriter& journal, const Stop& stop,
              std::function<void()> on_save);

  // Loading goes on as the block reaches its piece, so that too may throw UnusableCheckpoint.
  void load(const Path& file);

  // Throws Stopped once a stop has waited long enough for the block to end or be saved.
  void poll_stop() const;
  // For a block that a stop has ended between pieces.
  void save_finished_pieces();

  // Of this run and those before.
  double processor_seconds_so_far() const;

  bool recall(const PieceKey& key, const VisitState& result) override;
  void remember(const PieceKey& key, const VisitState& result) override;
  bool begin(const PieceKey& key, const VisitState& state) override;
  void end() override;
  bool is_under_way() const override { return state_ != nullptr; }
  bool is_due() const override;
  void offer_to_save() override;
  void give_up_if_stopped() const override;

 private:
  void visit_all_but_the_piece(State& state, uint64_t& piece);
  double bytes_of_piece() const;
  void save();

  const CheckpointName name_;
  BlockRun& run_;
  JournalWriter& journal_;
  const Stop& stop_;
  const std::function<void()> on_save_;

  double processor_seconds_at_start_;  // less those of earlier runs
  double working_since_;               // by the clock, and not counting any loading
  SaveTimes times_;

  std::map<uint64_t, std::string> finished_;  // by key
  bool has_unsaved_pieces_ = false;
  std::atomic<const VisitState*> state_ = nullptr;  // of the piece under way
  uint64_t key_ = 0;

  // A checkpoint whose piece the block has yet to reach.
  std::optional<CheckpointReader> waiting_;
  uint64_t waiting_key_ = 0;
};

}  // namespace parlour
