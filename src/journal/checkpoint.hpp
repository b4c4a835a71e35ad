// The checkpoint of a long block: a file of records in the .partial folder. The one before it is
// kept too, in case it is damaged.
#pragma once

#include <set>

#include "core/errors.hpp"
#include "core/state.hpp"
#include "journal/record.hpp"

namespace parlour {

struct CheckpointName {
  int64_t sweep = 0;
  int64_t block = 0;

  auto operator<=>(const CheckpointName&) const = default;
  // The newest comes first.
  std::array<Path, 2> files(const Path& folder) const;
  // Both are removed.
  void remove_from(const Path& folder) const;
};

bool is_checkpoint(const Path& file);
std::set<CheckpointName> checkpoints_in(const Path& folder);

// Once this returns, the checkpoint would outlast a power cut. If it fails, the last one stays.
void save_checkpoint(const Path& folder, CheckpointName name, uint64_t journal,
                     const VisitState& state);

// Its message is the bare cause.
class UnusableCheckpoint : public Failure {
  using Failure::Failure;
};

// Loads in the order of saving, a part at a time. Every fault is an UnusableCheckpoint.
class CheckpointReader : public State {
 public:
  CheckpointReader(const Path& file, CheckpointName name, uint64_t journal);

  // Comes after the last of the state.
  void require_end();

 private:
  void transfer(std::span<std::byte> bytes) override;

  std::optional<RecordReader> records_;
  uint64_t journal_;
  std::string_view rest_;  // of the present record
};

}  // namespace parlour
