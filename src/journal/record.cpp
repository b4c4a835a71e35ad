#include "journal/record.hpp"

#include <xxhash.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstring>

namespace parlour {
namespace {

static_assert(std::endian::native == std::endian::little, "journals are little-endian");

constexpr std::string_view marker = "\x89PLJ";

struct Frame {
  std::array<char, marker.size()> opening;
  RecordKind kind;
  uint64_t journal;
  int64_t length;
  uint64_t payload_checksum;
  uint64_t checksum;  // of the fields above, so that a damaged length is never believed

  uint64_t own_checksum() const { return XXH3_64bits(this, offsetof(Frame, checksum)); }
};
constexpr int64_t frame_size = sizeof(Frame);

uint64_t checksum_of(std::string_view bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

}  // namespace

std::string Record::framed() const { return frame_of(kind, journal, payload).append(payload); }

std::string frame_of(RecordKind kind, uint64_t journal, std::string_view payload) {
  Frame frame{{}, kind, journal, std::ssize(payload), checksum_of(payload), 0};
  std::ranges::copy(marker, frame.opening.begin());
  frame.checksum = frame.own_checksum();
  std::string bytes(frame_size, '\0');
  std::memcpy(bytes.data(), &frame, frame_size);
  return bytes;
}

RecordReader::RecordReader(const Path& path, Range bytes)
    : file_(path, File::for_reading),
      end_(std::min(file_.size(), bytes.end)),
      offset_(bytes.begin) {}

std::string_view RecordReader::bytes_at(int64_t offset, int64_t count) {
  if (offset < buffered_.begin || offset + count > buffered_.end) {
    constexpr int64_t least_read = 2048;
    const int64_t size = std::max(count, least_read);
    buffer_ = std::make_unique_for_overwrite<char[]>(size);
    buffered_ = {offset, offset + file_.read_into(offset, {buffer_.get(), buffer_.get() + size})};
  }
  return std::string_view(buffer_.get(), buffered_.size()).substr(offset - buffered_.begin, count);
}

std::optional<FoundRecord> RecordReader::next(bool skims) {
  constexpr int64_t bytes_skimmed = 16;
  for (; offset_ < end_; skip_to_next_marker()) {
    Frame frame{};
    const std::string_view opening = bytes_at(offset_, std::min(frame_size, end_ - offset_));
    std::memcpy(&frame, opening.data(), opening.size());
    if (frame.checksum != frame.own_checksum() || frame.length < 0 ||
        frame.length > end_ - offset_ - frame_size)
      continue;
    const bool is_skimmed =
        skims && (frame.kind == RecordKind::chunk || frame.kind == RecordKind::progress);
    const std::string_view payload = bytes_at(
        offset_ + frame_size, is_skimmed ? std::min(frame.length, bytes_skimmed) : frame.length);
    if (!is_skimmed && checksum_of(payload) != frame.payload_checksum) continue;
    const Range bytes{offset_, offset_ + frame_size + frame.length};
    offset_ = bytes.end;
    return FoundRecord{frame.kind, frame.journal, payload, bytes};
  }
  return std::nullopt;
}

std::vector<FoundRecord> RecordReader::all_in(Range bytes) {
  // They all lie in the buffer, which is then never filled again.
  offset_ = bytes.begin;
  end_ = offset_ + std::ssize(bytes_at(bytes.begin, bytes.size()));
  std::vector<FoundRecord> found;
  while (const std::optional<FoundRecord> record = next()) found.push_back(*record);
  return found;
}

void RecordReader::skip_to_next_marker() {
  constexpr int64_t window = 1 << 14;
  const int64_t start = offset_++;
  for (; offset_ < end_; offset_ += window) {
    const size_t found = file_.read(offset_, window + std::ssize(marker)).find(marker);
    if (found == std::string::npos) continue;
    offset_ += static_cast<int64_t>(found);
    break;
  }
  offset_ = std::min(offset_, end_);
  damaged_bytes_ += offset_ - start;
}

}  // namespace parlour
