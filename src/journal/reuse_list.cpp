#include "journal/reuse_list.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "journal/bytes.hpp"

namespace parlour {
namespace {

constexpr size_t fingerprint_length = 16;
constexpr std::string_view superseded_opening = "all of ";

std::string_view verb_of(bool infers) { return infers ? " infers from " : " takes from "; }

// A sweep's name may hold spaces, but no slash, so the line is read from its end.
ReuseList::Taking taking_in(std::string_view line) {
  const size_t slash = line.rfind('/');
  ByteReader::require(slash > fingerprint_length);
  const std::string_view opening = line.substr(1, slash - fingerprint_length - 1);
  const bool infers = opening.ends_with(verb_of(true));
  return {std::string(opening.substr(0, opening.rfind(verb_of(infers)))),
          std::string(line.substr(slash - fingerprint_length, fingerprint_length)),
          std::string(line.substr(slash + 1)), infers};
}

}  // namespace

bool ReuseList::has(const std::string& file) const {
  return superseded.contains(file) || std::ranges::count(takings, file, &Taking::file) > 0;
}

std::string ReuseList::text() const {
  std::set<std::string> lines;
  for (const auto& [sweep, file, their_sweep, infers] : takings)
    lines.insert(fmt::format("/{}{}{}/{}\n", sweep, verb_of(infers), file, their_sweep));
  for (const std::string& file : superseded)
    lines.insert(fmt::format("{}{} is kept\n", superseded_opening, file));
  return fmt::format("{}", fmt::join(lines, ""));
}

ReuseList ReuseList::of(std::string_view text) {
  ReuseList list;
  for (size_t begin = 0, end = 0; (end = text.find('\n', begin)) != text.npos; begin = end + 1) {
    const std::string_view line = text.substr(begin, end - begin);
    if (line.starts_with('/')) {
      list.takings.insert(taking_in(line));
    } else if (line.starts_with(superseded_opening)) {
      list.superseded.emplace(line.substr(superseded_opening.size(), fingerprint_length));
    }
  }
  ByteReader::require(list.text() == text);
  return list;
}

}  // namespace parlour
