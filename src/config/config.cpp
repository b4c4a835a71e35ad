// bytes -> text (encoding) -> tree (screening, document) -> edited tree (edits) -> sweeps (axes)
#include "config/config.hpp"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <iostream>

#include "config/document.hpp"
#include "config/edits.hpp"
#include "config/encoding.hpp"
#include "config/limits.hpp"
#include "config/metadata.hpp"
#include "config/screening.hpp"
#include "config/sweeps.hpp"
#include "core/errors.hpp"
#include "core/number_text.hpp"
#include "core/spelling.hpp"
#include "core/text.hpp"

namespace parlour {
namespace {

using config::Node;

void check_bytes(uintmax_t bytes, std::string_view source) {
  if (bytes <= config::most_bytes) return;
  throw BadInput(fmt::format("{}: the config is too large: the limit is {}; use ranges with a step",
                             source, rough_bytes(config::most_bytes)));
}

void check_top_keys(const Node& document) {
  for (const Node& entry : document.children) {
    if (plain_spelling(entry.key) == "study") {
      entry.refuse("study", "a study belongs to a sweep; put a heading [sweep.NAME] above it");
    }
    if (entry.find("study") != nullptr && plain_spelling(entry.key) != "sweep" &&
        plain_spelling(entry.key) != "metadata") {
      entry.refuse(shown(entry.key),
                   fmt::format("unknown key; did you mean [sweep.{}]?", shown(entry.key)));
    }
  }
  document.allow_only({"seed", "output", "metadata", "sweep"}, "");
}

std::string read_output(const Node& output) {
  const std::string_view name = trimmed(output.text);
  if (name.empty()) {
    output.refuse("output", "give a file's name in quotes, such as \"results/run.h5\"");
  }
  if (name.find_first_of(std::string_view("\0\b\t\n\f\r", 6)) != std::string_view::npos) {
    output.refuse("output",
                  "the name holds a control character, as \\t and \\n are within double quotes; "
                  "use / between folders");
  }
  return std::string(name);
}

}  // namespace

Config parse_config(std::string_view text, std::string_view source, const Studies& studies,
                    const ConfigEdits& edits) {
  check_bytes(text.size(), source);
  Node document = config::parse_document(text, {std::string(source)});
  config::apply_edits(document, edits);
  check_top_keys(document);

  Config result;
  if (const Node* seed = document.find("seed")) {
    if (!seed->is_single()) {
      seed->refuse("seed",
                   "a config has one seed; several go under the heading of a sampled sweep, as its "
                   "axis `seed`");
    }
    result.seed = parse_whole(seed->single_text("seed"), seed->place_of("seed"), 0, largest_int64);
    result.is_seed_edited = config::was_edited(*seed);
  }
  if (const Node* output = document.find("output")) result.output = read_output(*output);
  if (const Node* metadata = document.find("metadata")) {
    result.metadata = config::read_metadata(*metadata);
    result.has_metadata_table = true;
  }
  if (const Node* sweeps = document.find("sweep")) {
    result.sweeps = config::read_sweeps(*sweeps, studies, result.seed);
  }
  if (result.sweeps.empty()) {
    throw BadInput(
        fmt::format("{}:1: the config {}; add a heading [sweep.NAME] and under it study = \"...\" "
                    "(`parlour studies` lists them, each with an example)",
                    source, document.children.empty() ? "is empty" : "has no sweep"));
  }

  // The result file's copy has every count written out, and must be within the limits too.
  const std::string resolved = resolved_text(result);
  const config::Source written_out{fmt::format("{}, with its ranges written out", source), false};
  check_bytes(resolved.size(), written_out.name);
  config::screen_toml(resolved, written_out);
  return result;
}

std::string config_name(const std::filesystem::path& path) {
  return path == "-" ? "<stdin>" : path.string();
}

// The file may be a pipe, which has no size and can be read only once.
std::string read_config_bytes(const std::filesystem::path& path) {
  const std::string name = config_name(path);
  std::ifstream named_file;
  if (path != "-") named_file.open(path, std::ios::binary);
  std::istream& file = path == "-" ? std::cin : named_file;
  std::string bytes;
  std::array<char, 1 << 16> piece{};
  while (file.read(piece.data(), piece.size()).gcount() > 0) {
    bytes.append(piece.data(), file.gcount());
    if (bytes.size() <= piece.size()) config::check_is_text(bytes, name);
    check_bytes(bytes.size(), name);
  }
  if (file.eof()) return bytes;
  throw Failure(fmt::format("{}: cannot read the config: {}", name, std::strerror(errno)));
}

}  // namespace parlour
