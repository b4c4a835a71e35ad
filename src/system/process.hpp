#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <string_view>

namespace parlour {

struct ProcessStatus {
  bool has_ended = false;  // and its parent has yet to hear of it
  bool has_terminal = false;
  pid_t parent = 0;
  std::string birth;  // tells it from a later process with its number
};

// Each is empty if there is no such process, or if the system hides it. `name` is of a file in
// /proc.
std::string facts_of(pid_t process, std::string_view name);
std::optional<ProcessStatus> process_status(pid_t process);

}  // namespace parlour
