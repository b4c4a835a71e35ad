// The Python package's questions, so that it needs no second copy of the program's logic. Starting
// the program takes several times as long as opening a result, so one process answers them all.
//
// A question is a few fields, each ended by NUL, and its answer is one line of JSON:
//
//   open FILE                  checks the file's text, and says what in it is Parlour's
//   check FILE SWEEP DATASET   checks one of the datasets that `open` left unchecked
//   number TEXT                gives the fraction that the text means in a config
//   output TOML                gives the config's `output`, which may be empty
//
// A fault ends the process, as it does any command.
#include <cstdio>
#include <iostream>

#include "cli/commands.hpp"
#include "config/config.hpp"
#include "core/errors.hpp"
#include "core/number_text.hpp"
#include "engine/open.hpp"
#include "games/catalog.hpp"
#include "result/contents.hpp"
#include "study/json.hpp"
#include "system/machine.hpp"
#include "system/threads.hpp"

namespace parlour::cli {
namespace {

std::string next_field() {
  std::string field;
  if (!std::getline(std::cin, field, '\0')) throw BadInput("for-python: a question is cut short");
  return field;
}

// HDF5 can crash on damaged text, so Python reads none that has not been read here first. Numbers
// have HDF5's own checksums.
Json checked_sweep(const StoredGroup& group, const Sweep& sweep) {
  constexpr int64_t most_texts_checked_at_once = 1 << 14;
  Json found{
      {"dimensions", Json::object()}, {"coordinates", Json::array()}, {"unchecked", Json::array()}};
  require_readable_attributes(group);
  for (const auto& [name, dataset] : datasets_in(group, sweep)) {
    require_readable_attributes(group, name);
    found["dimensions"][name] = sweep.dimensions_of(dataset);
    if (dataset.is_coordinate) found["coordinates"].push_back(name);
    if (group.type(name) != Type::text) continue;
    if (group.size(name) <= most_texts_checked_at_once) {
      group.require_digest(name);
    } else {
      found["unchecked"].push_back(name);
    }
  }
  return found;
}

Json checked_result(const Path& path) {
  const Result result(path, all_studies());
  require_sound_labels(result.file, result.config);
  require_readable_attributes(result.file.root());
  Json sweeps = Json::object();
  for (const Sweep& sweep : result.config.sweeps)
    sweeps[sweep.name] = checked_sweep(result.file.sweep(sweep.name), sweep);
  return sweeps;
}

Json answer_to(const std::string& question) {
  if (question == "open") return checked_result(next_field());
  if (question == "number") return parse_number(next_field(), "--at").get_str();
  if (question == "output")
    return parse_config(next_field(), config_name("-"), all_studies()).output;
  if (question != "check") throw BadInput("for-python: \"" + question + "\" is not a question");
  const ResultFile file = open_result(next_field());
  const StoredGroup sweep = file.sweep(next_field());
  start_team(usable_processors());
  sweep.require_digest(next_field());
  return true;
}

ExitStatus answer_questions(const Arguments& /*arguments*/) {
  for (std::string question; std::getline(std::cin, question, '\0');) {
    print_json(answer_to(question));
    std::fflush(stdout);
  }
  return done;
}

}  // namespace

Command for_python_command() {
  return {"",
          "for-python",
          "Answer the Python package's questions. It is for no other use, and may change",
          {},
          {R"(printf 'open\0demo.h5\0' | parlour for-python)"},
          answer_questions};
}

}  // namespace parlour::cli
