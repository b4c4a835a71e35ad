#include "config/edits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "config/encoding.hpp"
#include "core/errors.hpp"
#include "core/spelling.hpp"

namespace parlour::config {
namespace {

constexpr std::string_view option = "--set";

// A shell removes the quotes of rules="open", so here a value may go without them.
Node read_value(std::string_view text, std::string_view key) {
  if (text.empty()) {
    throw BadInput(fmt::format("{} {}: the value is missing; add one", option, shown(key)));
  }
  const bool is_toml = text.find_first_of("[{\"'") == 0 || text.starts_with("0x");
  if (!is_toml) return {.form = Node::Form::text, .text = std::string(text)};
  return parse_toml_value(text, {fmt::format("{} {}", option, shown(key)), false});
}

// Splits at the dots that are not in quotes.
std::vector<std::string> parts_of_key(std::string_view key) {
  std::vector<std::string> parts(1);
  char open_quote = 0;
  for (const char letter : key) {
    if (open_quote == 0 && (letter == '"' || letter == '\'')) {
      open_quote = letter;
    } else if (open_quote != 0 && letter == open_quote) {
      open_quote = 0;
    } else if (open_quote == 0 && letter == '.') {
      parts.emplace_back();
    } else {
      parts.back() += letter;
    }
  }
  return parts;
}

void mark_as_set(Node& node) {
  node.place = option;
  std::ranges::for_each(node.children, mark_as_set);
}

// Adds it if it is new.
Node& entry_of(Node& table, const std::string& key) {
  if (table.form != Node::Form::table) table = {.place = std::string(option), .key = table.key};
  if (const Node* found = table.find(key)) return table.children[found - table.children.data()];
  return table.children.emplace_back(Node{.place = std::string(option), .key = key});
}

void apply_set(Node& document, std::string_view typed) {
  constexpr size_t most_parts = 4;  // sweep.NAME.AXIS.from
  const std::string assignment = decode_text(typed, option);
  const size_t equals = assignment.find('=');
  const std::string_view key = std::string_view(assignment).substr(0, equals);
  const std::vector<std::string> parts = parts_of_key(key);
  if (equals == std::string::npos || trimmed(key).empty() || parts.size() > most_parts) {
    throw BadInput(fmt::format(
        "{}: \"{}\" is not KEY=VALUE; write it like seed=7 or sweep.towers.layers=[18,24]", option,
        shown(assignment)));
  }
  Node* target = &document;
  for (const std::string& part : parts) target = &entry_of(*target, part);
  Node value = read_value(trimmed(std::string_view(assignment).substr(equals + 1)), key);
  mark_as_set(value);
  value.key = target->key;
  *target = std::move(value);
}

std::vector<std::string> sweep_names(const Node& document) {
  std::vector<std::string> names;
  if (const Node* sweeps = document.find("sweep")) {
    for (const Node& sweep : sweeps->children) names.emplace_back(trimmed(sweep.key));
  }
  return names;
}

// A sweep that --set has made, and given no study, is a slip in the name of another.
void refuse_unknown_sweeps(const Node& document, const std::vector<std::string>& known) {
  const Node* sweeps = document.find("sweep");
  if (sweeps == nullptr || known.empty()) return;
  for (const Node& sweep : sweeps->children) {
    if (was_edited(sweep) && sweep.find("study") == nullptr) {
      find_choice(sweep.key, known, "sweep", option);
    }
  }
}

void keep_only(Node& document, const std::vector<std::string>& wanted) {
  const std::vector<std::string> names = sweep_names(document);
  std::set<std::string, std::less<>> kept;
  for (const std::string& name : wanted)
    kept.insert(names[find_choice(name, names, "sweep", "--only")]);
  std::erase_if(entry_of(document, "sweep").children,
                [&](const Node& sweep) { return !kept.contains(trimmed(sweep.key)); });
}

}  // namespace

bool was_edited(const Node& node) { return node.place == option; }

void apply_edits(Node& document, const ConfigEdits& edits) {
  const std::vector<std::string> names_in_file = sweep_names(document);
  for (const std::string& assignment : edits.set) apply_set(document, assignment);
  refuse_unknown_sweeps(document, names_in_file);
  if (!edits.only.empty()) keep_only(document, edits.only);
}

}  // namespace parlour::config
