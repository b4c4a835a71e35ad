#include "config/metadata.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "config/limits.hpp"
#include "core/spelling.hpp"

namespace parlour::config {
namespace {

// The root's own attributes, the keys that belong above any heading, and those that netCDF reads.
constexpr auto reserved_names = std::to_array<std::string_view>(
    {"format_version", "parlour_version", "git_commit", "created", "command", "seed",
     "labels_digest", "metadata_keys", "snapshot", "study_sources", "study_declarations", "output",
     "coordinates", "CLASS", "NAME", "DIMENSION_LIST", "REFERENCE_LIST"});

void check_name(const Node& entry, const std::string& path) {
  if (std::ranges::count(reserved_names, entry.key) > 0) {
    entry.refuse(path,
                 "Parlour uses this name itself; choose another, or move the key above the first "
                 "heading if it is the config's own");
  }
  const auto is_forbidden = [](unsigned char byte) {
    return byte < ' ' || byte == 0x7f || byte == '/';
  };
  if (entry.key.empty() || entry.key[0] == '_' || trimmed(entry.key) != entry.key ||
      std::ranges::any_of(entry.key, is_forbidden) || std::ssize(entry.key) > most_bytes_in_name) {
    entry.refuse(path, fmt::format("a name has 1 to {} bytes, with no / or control character, no _ "
                                   "in front and no space at either end; rename it",
                                   most_bytes_in_name));
  }
}

std::string text_in(const Node& node, const std::string& path) {
  if (!node.is_single())
    node.refuse(path, "metadata is a text or a list of texts; write it in quotes");
  if (node.text.find('\0') != std::string::npos)
    node.refuse(path, "a text cannot hold \\u0000; remove it");
  return node.text;
}

}  // namespace

Metadata read_metadata(const Node& table) {
  if (table.form != Node::Form::table)
    table.refuse("metadata",
                 "write a heading [metadata], and under it lines such as title = \"...\"");
  Metadata metadata;
  for (const Node& entry : table.children) {
    const std::string path = "metadata." + shown(entry.key);
    check_name(entry, path);
    if (entry.form != Node::Form::list) {
      metadata[entry.key] = text_in(entry, path);
      continue;
    }
    if (entry.children.empty()) entry.refuse(path, "the list is empty; give at least one text");
    std::vector<std::string> texts;
    texts.reserve(entry.children.size());
    for (const Node& item : entry.children) texts.push_back(text_in(item, path));
    metadata[entry.key] = std::move(texts);
  }
  return metadata;
}

}  // namespace parlour::config
