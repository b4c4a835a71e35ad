#include "engine/reuse/reuse_notes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <xxhash.h>

#include <iterator>
#include <sstream>

#include "chunk/digest.hpp"

namespace parlour {

std::string reuse_notes_text(const Totals& notes) {
  std::string lines;
  for (const auto& [name, tally] : notes.tallies()) {
    for (const auto& [point, numbers] : tally.lists)
      lines += fmt::format("{} {} {}\n", name, point, fmt::join(numbers, " "));
  }
  return lines + hex_of(XXH3_64bits(lines.data(), lines.size()));
}

std::optional<Totals> reuse_notes_in(const ResultFile& file, const std::string& sweep) {
  const StoredGroup group = file.sweep(sweep);
  if (!group.has_attribute("reuse_notes")) return std::nullopt;
  const std::string text = group.text_attribute("reuse_notes");
  Totals notes;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line);
    std::string name;
    int64_t point = 0;
    if (words >> name >> point)
      notes.add(name, point, std::vector<int64_t>(std::istream_iterator<int64_t>(words), {}));
  }
  if (reuse_notes_text(notes) == text) return notes;
  throw Failure(fmt::format("{}:/{} is damaged (its attribute reuse_notes has changed)",
                            file.path().string(), sweep));
}

}  // namespace parlour
