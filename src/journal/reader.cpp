#include "journal/reader.hpp"

#include <algorithm>

namespace parlour {

bool is_writers_file(const Path& file) {
  return file.filename() == "all.totals" || file.filename().string().starts_with("writer-");
}

std::vector<Path> journal_files(const Path& journal) {
  if (!is_directory(journal)) return {journal};
  std::vector<Path> files;
  for (const Path& file : std::filesystem::directory_iterator(journal)) {
    if (is_writers_file(file) && file.extension() != ".draft") files.push_back(file);
  }
  std::ranges::sort(files);
  return files;
}

std::optional<JournalHeader> read_header(const Path& journal) {
  // The second copy follows the first, and no header is this long.
  constexpr int64_t most_before_header = int64_t{1} << 28;
  for (const Path& file : journal_files(journal)) {
    // A result can be far too long to search for a record.
    if (!is_regular_file(file) || is_hdf5(file)) continue;
    RecordReader reader(file, {0, most_before_header});
    const std::optional<FoundRecord> first = reader.next();
    if (first && first->kind == RecordKind::header) return JournalHeader::of(first->payload);
  }
  return std::nullopt;
}

}  // namespace parlour
