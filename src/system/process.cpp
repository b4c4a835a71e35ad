#include "system/process.hpp"

#include <fmt/format.h>

#include <fstream>
#include <iterator>
#include <sstream>
#include <vector>

namespace parlour {

std::optional<ProcessStatus> process_status(pid_t process) {
  std::string line;
  std::getline(std::ifstream(fmt::format("/proc/{}/stat", process)), line);
  // The fields that follow its name, which may itself hold spaces and brackets.
  std::istringstream rest(line.substr(line.rfind(')') + 1));
  const std::vector<std::string> fields(std::istream_iterator<std::string>(rest), {});
  enum Field { state = 0, terminal = 4, starting_time = 19 };
  if (fields.size() <= starting_time) return std::nullopt;
  return ProcessStatus{fields[state] == "Z", fields[terminal] != "0", fields[starting_time]};
}

}  // namespace parlour
