// HDF5 takes a microsecond or two to place each chunk, on one thread at a time, and on a large node
// that can take as long as computing them all. So a thread copies the chunks of large sweeps from
// the journal into the draft while the blocks still run. The journal stays the only truth: the
// draft is given up if anything goes wrong with it, or if the disk may be wanted for saving.
#pragma once

#include <atomic>
#include <thread>

#include "engine/destination.hpp"
#include "engine/publish.hpp"

namespace parlour {

class EarlyDraft {
 public:
  // The journal is this process's own, and nothing else writes to it.
  EarlyDraft(const Job& job, const Destination& destination, StopCheck check_stop);
  EarlyDraft(const EarlyDraft&) = delete;
  EarlyDraft& operator=(const EarlyDraft&) = delete;
  ~EarlyDraft();

  // Stops copying, and gives what there is for write_result() to go on with.
  Publishing take();

 private:
  void copy_new_chunks();
  bool begin_if_large(int64_t sweep);
  void give_up();

  const Job& job_;
  const Destination& destination_;
  const StopCheck check_stop_;
  Publishing begun_;
  bool has_given_up_ = false;
  std::atomic<bool> is_ending_ = false;
  std::jthread copying_;
};

}  // namespace parlour
