#pragma once

#include <sys/types.h>

#include <optional>
#include <string>

namespace parlour {

struct ProcessStatus {
  bool has_ended = false;  // and its parent has yet to hear of it
  bool has_terminal = false;
  std::string birth;  // tells it from a later process with its number
};

// Empty if there is no such process, or if the system hides it.
std::optional<ProcessStatus> process_status(pid_t process);

}  // namespace parlour
