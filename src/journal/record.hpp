// A journal file is a row of records, each of which can be found and checked by itself. So a torn
// end or a damaged byte costs only the record that it falls in.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "system/file.hpp"

namespace parlour {

enum class RecordKind : uint32_t {
  header = 1,
  chunk = 2,
  progress = 3,
  metadata = 4,
  checkpoint = 5
};

struct Record {
  RecordKind kind = RecordKind::header;
  uint64_t journal = 0;  // JournalHeader::identity, so that no journal takes another's records
  std::string payload;

  // As it stands in a file.
  std::string framed() const;
};

// What stands before a payload.
std::string frame_of(RecordKind kind, uint64_t journal, std::string_view payload);

// A record in a file. Its payload lasts until its reader reads on.
struct FoundRecord {
  RecordKind kind = RecordKind::header;
  uint64_t journal = 0;
  std::string_view payload;
  Range bytes;  // of the file
};

class RecordReader {
 public:
  // `bytes` begins at a record.
  explicit RecordReader(const Path& path, Range bytes = {0, largest_int64});

  // The next sound record; empty at the end of the file.
  std::optional<FoundRecord> next() { return next(false); }
  // The same, but of a chunk or of progress it gives only the first few bytes, unchecked.
  std::optional<FoundRecord> skim() { return next(true); }
  // The sound records in a stretch that begins at one.
  std::vector<FoundRecord> all_in(Range bytes);

  // Of those passed so far, the bytes that belong to no sound record.
  int64_t damaged_bytes() const { return damaged_bytes_; }

 private:
  std::optional<FoundRecord> next(bool skims);
  // Shorter only at the end of the file.
  std::string_view bytes_at(int64_t offset, int64_t count);
  void skip_to_next_marker();

  File file_;
  int64_t end_;
  int64_t offset_;
  int64_t damaged_bytes_ = 0;
  std::unique_ptr<char[]> buffer_;
  Range buffered_;
};

}  // namespace parlour
