// The only file that includes toml++.
#include "config/document.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <map>

#include "config/encoding.hpp"
#include "config/screening.hpp"
#include "core/errors.hpp"
#include "core/spelling.hpp"

namespace parlour::config {
namespace {

void refuse_repeated_keys(const Node& table) {
  std::map<std::string, const Node*> seen;
  for (const Node& entry : table.children) {
    const auto [first, is_new] = seen.emplace(plain_spelling(entry.key), &entry);
    if (is_new) continue;
    entry.refuse(shown(entry.key),
                 fmt::format("this key is repeated (\"{}\" is at {}, and letter case and spaces do "
                             "not count); keep only one",
                             shown(first->second->key), first->second->place));
  }
}

Node convert(const toml::node& from, const Source& source) {
  Node node{.place = source.place(from.source().begin.line)};
  if (const toml::table* table = from.as_table()) {
    std::multimap<toml::source_position, Node> in_order;
    for (const auto& [key, value] : *table) {
      in_order.emplace(key.source().begin, convert(value, source))->second.key = key.str();
    }
    for (auto& [position, entry] : in_order) node.children.push_back(std::move(entry));
    refuse_repeated_keys(node);
  } else if (const toml::array* array = from.as_array()) {
    node.form = Node::Form::list;
    node.children.reserve(array->size());
    for (const toml::node& item : *array) node.children.push_back(convert(item, source));
  } else {
    // Screening leaves only such integers as 0xff without quotes.
    node.form = Node::Form::text;
    node.text =
        from.is_integer() ? std::to_string(from.as_integer()->get()) : from.value_or(std::string());
  }
  return node;
}

}  // namespace

const Node* Node::find(std::string_view wanted) const {
  const std::string plain = plain_spelling(wanted);
  for (const Node& entry : children) {
    if (plain_spelling(entry.key) == plain) return &entry;
  }
  return nullptr;
}

std::string Node::place_of(std::string_view path) const {
  return path.empty() ? place : fmt::format("{}: {}", place, path);
}

void Node::refuse(std::string_view path, std::string_view cause_and_fix) const {
  throw BadInput(fmt::format("{}: {}", place_of(path), cause_and_fix));
}

const std::string& Node::single_text(std::string_view path) const {
  if (is_single()) return text;
  refuse(path, fmt::format("one value is needed here, not a {}",
                           form == Form::list ? "list" : "range or table"));
}

void Node::allow_only(const std::vector<std::string>& keys, std::string_view path) const {
  for (const Node& entry : children) find_choice(entry.key, keys, "key", entry.place_of(path));
}

Node parse_document(std::string_view bytes, const Source& source) {
  const std::string text = decode_text(bytes, source.name);
  try {
    return convert(toml::parse(screen_toml(text, source) + '\n'), source);
  } catch (const toml::parse_error& error) {
    refuse_line(text, error.source().begin.line, source,
                fmt::format("this is not TOML ({}); write each heading once, and under it one key "
                            "= value on each line",
                            error.description()));
  }
}

Node parse_toml_value(std::string_view text, const Source& source) {
  Node document = parse_document(fmt::format("value = {}", text), source);
  if (document.children.size() != 1) document.refuse(shown(text), "give one value, on one line");
  return std::move(document.children[0]);
}

}  // namespace parlour::config
