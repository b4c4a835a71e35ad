// One writer at a time for a .partial folder. File locks fail on NFS and Lustre, so the writer
// holds a file lease.N that names its host and process, and touches it every few seconds. A lease
// whose holder is dead is taken over by creating lease.N+1, which only one process can do.
#pragma once

#include <atomic>
#include <functional>
#include <thread>

#include "system/file.hpp"

namespace parlour {

class Lease {
 public:
  using Waiting = std::function<void(const std::string& host)>;

  // Refuses (BadInput) while another writer lives. To learn that of one that is hidden, or on
  // another host, takes up to half a minute, during which `waiting` is called often, with its
  // host's name.
  Lease(Path folder, const Waiting& waiting);
  ~Lease();

  // As when this process stood still for so long that another took over.
  bool is_lost() const { return lost_; }

 private:
  bool try_to_take(const Waiting& waiting);
  bool outlives_the_others(const Waiting& waiting) const;
  void give_up();
  void show_life();

  Path folder_;
  int64_t number_ = 0;
  std::atomic<bool> lost_ = false;
  std::jthread heartbeat_;
};

}  // namespace parlour
