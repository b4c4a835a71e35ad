// The journal's encoding: integers as zigzag varints, and text after its length.
#pragma once

#include <string>
#include <string_view>

#include "core/errors.hpp"
#include "core/integers.hpp"

namespace parlour {

struct ByteWriter {
  std::string bytes;

  void whole(int64_t number) {
    uint64_t rest = static_cast<uint64_t>(number) << 1 ^ static_cast<uint64_t>(number >> 63);
    for (; rest >= 128; rest >>= 7) bytes += static_cast<char>(rest | 128);
    bytes += static_cast<char>(rest);
  }
  void text(std::string_view letters) {
    whole(std::ssize(letters));
    bytes += letters;
  }
};

// Throws Failure on bytes that no ByteWriter wrote.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  int64_t whole() {
    uint64_t zigzag = 0;
    for (int shift = 0;; shift += 7) {
      require(shift < 64 && !rest_.empty());
      const auto byte = static_cast<uint8_t>(rest_.front());
      rest_.remove_prefix(1);
      zigzag |= uint64_t{byte & 127U} << shift;
      if (byte < 128) return static_cast<int64_t>(zigzag >> 1 ^ -(zigzag & 1));
    }
  }
  int64_t whole(int64_t least, int64_t most) {
    const int64_t number = whole();
    require(least <= number && number <= most);
    return number;
  }
  // The length of a list, each of whose items takes at least a byte.
  int64_t count() {
    const int64_t items = whole();
    require(items >= 0 && items <= std::ssize(rest_));
    return items;
  }
  std::string_view text() {
    const int64_t length = count();
    const std::string_view letters = rest_.substr(0, length);
    rest_.remove_prefix(length);
    return letters;
  }

  bool is_at_end() const { return rest_.empty(); }

  static void require(bool holds) {
    if (!holds) throw Failure("saved progress is in a form that this version cannot read");
  }

 private:
  std::string_view rest_;
};

}  // namespace parlour
