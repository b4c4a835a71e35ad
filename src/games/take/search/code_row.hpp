#pragma once

#include <span>
#include <vector>

#include "games/take/search/lanes.hpp"

namespace parlour::take {

// The Grundy values of one set from pile 0 on, as a byte of code for each. Each value up to 15 has
// a code from 1 to 31, and the higher ones all have the code 0 until they are filled in.
class CodeRow {
 public:
  static constexpr int64_t longest = int64_t{1} << 17;
  // This many bytes can be read before and after the row. Those before it equal no code.
  static constexpr int64_t margin = 256;

  int64_t length() const { return length_; }
  const uint8_t* data() const { return bytes_.data() + margin; }
  std::span<const uint8_t> codes() const { return {data(), static_cast<size_t>(length_)}; }

  void clear() { length_ = 0; }

  // Returns where the new codes go.
  uint8_t* extend(int64_t count) {
    length_ += count;
    if (length_ + 2 * margin > std::ssize(bytes_)) grow();
    return bytes_.data() + margin + length_ - count;
  }

  // Given that the row's last window of codes also lies `period` earlier and no nearer, returns the
  // periodicity of the values themselves. The row grows until it shows that too. Undecided if the
  // row would pass `longest`.
  Periodicity fill_in_high_values(const LaneSet& lane_set, int64_t window, int64_t period);

 private:
  void grow();

  std::vector<uint8_t> bytes_;
  int64_t length_ = 0;
};

}  // namespace parlour::take
