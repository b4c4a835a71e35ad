// What a command is. It declares its options here, and gets them as text. Only main.cpp includes
// the option parser, and numbers on the command line are read as those in a config are.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "study/sweep.hpp"

namespace parlour {

enum ExitStatus { done = 0, failed = 1, refused = 2, wrong_value = 3, stopped_early = 75 };

struct Option {
  enum Count { flag, optional, required, any_number, at_least_one };

  std::string name;  // "--threads", "-o,--output", or "CONFIG" for a positional argument
  Count count = flag;
  std::string value_name;  // "N" in "--threads N"
  std::string help;
};

// A sweep of a result file.
struct RecordedSweep {
  Sweep sweep;
  int64_t model_version = 0;
};

// What was typed for each option, under the option's last name: "--output", "CONFIG".
struct Arguments {
  std::map<std::string, std::vector<std::string>, std::less<>> given;
  std::string command_line;
  // A game knows no file format, so the program gives it this reader of results.
  std::function<std::vector<RecordedSweep>(const std::string& path)> sweeps_in;

  bool has(std::string_view name) const { return given.contains(name); }
  std::vector<std::string> all(std::string_view name) const {
    return has(name) ? given.find(name)->second : std::vector<std::string>{};
  }
  std::string text(std::string_view name, std::string_view otherwise = "") const {
    return has(name) ? given.find(name)->second.back() : std::string(otherwise);
  }
  // An option that is written, limited and defaulted as that parameter of a study is.
  template <class Typed>
  Typed read(std::string_view name, const Parameter& parameter) const {
    return typed<Typed>(parse_value(text(name, parameter.default_value), parameter, name));
  }
};

struct Command {
  std::string group;  // "cribbage" in `parlour cribbage play`; else empty
  std::string name;
  std::string help;
  std::vector<Option> options;
  std::vector<std::string> examples;
  // Throws BadInput or Failure, which main() prints and turns into the exit status.
  ExitStatus (*run)(const Arguments&) = nullptr;
};

}  // namespace parlour
