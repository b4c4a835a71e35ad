// The Python package's questions, so that it needs no second copy of the program's logic. Starting
// the program takes several times as long as opening a result, so one process answers them all.
//
// A question is a few fields, each ended by NUL, and its answer is one line of JSON:
//
//   open FILE                  checks the file's text, and says what in it is Parlour's
//   check FILE SWEEP DATASET   checks one of the datasets that `open` left unchecked
//   read FILE SWEEP DATASET BEGIN END
//                              gives the numbers at those positions. Before the line of JSON come
//                              pieces: a line "OFFSET TYPE COUNT" and then the bytes. Numbers that
//                              are in no piece are 0
//   number TEXT                gives the fraction that the text means in a config
//   output TOML                gives the config's `output`, which may be empty
//
// A fault ends the process, as it does any command.
#include <cstdio>
#include <iostream>

#include "cli/commands.hpp"
#include "cli/in_order.hpp"
#include "cli/run_options.hpp"
#include "config/config.hpp"
#include "core/errors.hpp"
#include "core/number_text.hpp"
#include "core/parallel.hpp"
#include "engine/open.hpp"
#include "games/catalog.hpp"
#include "result/contents.hpp"
#include "study/json.hpp"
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

// The types are as NumPy names them.
void append_piece(int64_t offset, const Values& values, std::string& piece) {
  const auto append = [&]<class Number>(std::span<const Number> numbers) {
    const char kind = std::is_integral_v<Number> ? 'i' : 'f';
    piece = fmt::format("{} {}{} {}\n", offset, kind, sizeof(Number), numbers.size());
    piece.append(reinterpret_cast<const char*>(numbers.data()), numbers.size_bytes());
  };
  std::visit(append, values);
}

void send_numbers(const StoredGroup& sweep, const std::string& dataset) {
  const int64_t size = sweep.size(dataset);
  const int64_t begin = parse_whole(next_field(), "for-python: BEGIN", 0, size - 1);
  const int64_t end = parse_whole(next_field(), "for-python: END", begin + 1, size);
  const Tiling& pieces = sweep.pieces(dataset);
  const int64_t first = pieces.tile_at(begin);
  const auto make = [&](int64_t i, std::string& piece) {
    const Range whole = pieces.range(first + i);
    const Range wanted{std::max(begin, whole.begin), std::min(end, whole.end)};
    sweep.read_piece(dataset, first + i, [&](const Values& values) {
      append_piece(wanted.begin - begin,
                   part_of(values, {wanted.begin - whole.begin, wanted.end - whole.begin}), piece);
    });
  };
  write_in_order(pieces.tile_at(end - 1) + 1 - first, make, write_output);
}

Json answer_to(const std::string& question) {
  if (question == "open") return checked_result(next_field());
  if (question == "number") return parse_number(next_field(), "--at").get_str();
  if (question == "output")
    return parse_config(next_field(), config_name("-"), all_studies()).output;
  if (question != "check" && question != "read")
    throw BadInput("for-python: \"" + question + "\" is not a question");
  const ResultFile file = open_result(next_field());
  const StoredGroup sweep = file.sweep(next_field());
  const std::string dataset = next_field();
  if (team_size() == 1) start_team(threads_wanted({}));
  question == "read" ? send_numbers(sweep, dataset) : sweep.require_digest(dataset);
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
