// A journal file is a row of records, each of which can be found and checked by itself. So a torn
// end or a damaged byte costs only the record that it falls in.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "system/file.hpp"

namespace parlour {

enum class RecordKind : uint32_t { header = 1, chunk = 2, progress = 3, metadata = 4 };

struct Record {
  RecordKind kind = RecordKind::header;
  uint64_t journal = 0;  // JournalHeader::identity, so that no journal takes another's records
  std::string payload;

  // As it stands in a file.
  std::string framed() const;
};

class RecordReader {
 public:
  // `bytes` begins at a record.
  explicit RecordReader(const Path& path, Range bytes = {0, largest_int64});

  // The next sound record; empty at the end of the file.
  // A payload that is cut short by `most_payload_bytes` is not checked.
  std::optional<Record> next(int64_t most_payload_bytes = largest_int64);
  int64_t offset() const { return offset_; }
  // Of those passed so far, the bytes that belong to no sound record.
  int64_t damaged_bytes() const { return damaged_bytes_; }

 private:
  void skip_to_next_marker();

  File file_;
  int64_t size_;
  int64_t offset_;
  int64_t damaged_bytes_ = 0;
};

}  // namespace parlour
