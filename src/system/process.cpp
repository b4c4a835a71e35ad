#include "system/process.hpp"

#include <fmt/format.h>

#include <fstream>
#include <iterator>
#include <sstream>
#include <vector>

namespace parlour {

std::string facts_of(pid_t process, std::string_view name) {
  std::ostringstream text;
  text << std::ifstream(fmt::format("/proc/{}/{}", process, name)).rdbuf();
  return text.str();
}

std::optional<ProcessStatus> process_status(pid_t process) {
  const std::string line = facts_of(process, "stat");
  // The fields that follow its name, which may itself hold spaces and brackets.
  std::istringstream rest(line.substr(line.rfind(')') + 1));
  const std::vector<std::string> fields(std::istream_iterator<std::string>(rest), {});
  enum Field { state = 0, parent = 1, terminal = 4, starting_time = 19 };
  if (fields.size() <= starting_time) return std::nullopt;
  return ProcessStatus{fields[state] == "Z", fields[terminal] != "0", std::stoi(fields[parent]),
                       fields[starting_time]};
}

}  // namespace parlour
