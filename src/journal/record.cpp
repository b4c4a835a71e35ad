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

std::string Record::framed() const {
  Frame frame{{}, kind, journal, std::ssize(payload), checksum_of(payload), 0};
  std::ranges::copy(marker, frame.opening.begin());
  frame.checksum = frame.own_checksum();
  std::string bytes(frame_size, '\0');
  std::memcpy(bytes.data(), &frame, frame_size);
  return bytes.append(payload);
}

RecordReader::RecordReader(const Path& path, Range bytes)
    : file_(path, File::for_reading),
      size_(std::min(file_.size(), bytes.end)),
      offset_(bytes.begin) {}

std::optional<Record> RecordReader::next(int64_t most_payload_bytes) {
  while (offset_ < size_) {
    Frame frame{};
    const std::string opening = file_.read(offset_, frame_size);
    std::memcpy(&frame, opening.data(), opening.size());
    if (frame.checksum == frame.own_checksum() && frame.length >= 0 &&
        frame.length <= size_ - offset_ - frame_size) {
      std::string payload =
          file_.read(offset_ + frame_size, std::min(frame.length, most_payload_bytes));
      if (frame.length > most_payload_bytes || checksum_of(payload) == frame.payload_checksum) {
        offset_ += frame_size + frame.length;
        return Record{frame.kind, frame.journal, std::move(payload)};
      }
    }
    skip_to_next_marker();
  }
  return std::nullopt;
}

void RecordReader::skip_to_next_marker() {
  constexpr int64_t window = 1 << 14;
  const int64_t start = offset_++;
  for (; offset_ < size_; offset_ += window) {
    const size_t found = file_.read(offset_, window + std::ssize(marker)).find(marker);
    if (found == std::string::npos) continue;
    offset_ += static_cast<int64_t>(found);
    break;
  }
  offset_ = std::min(offset_, size_);
  damaged_bytes_ += offset_ - start;
}

}  // namespace parlour
