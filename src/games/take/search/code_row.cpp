// A pile with a value above 15 can reach all the lower ones, so its value depends only on the other
// such piles. They are few, and it is known where they lie for ever once the lower values repeat.
//
// Gain over searching such sets one by one: 12% for the Grundy census at 28, and 4 times for the
// census of 30 moves to 36.

#include "games/take/search/code_row.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "games/take/search/row_search.hpp"

namespace parlour::take {
namespace {

constexpr uint8_t no_code = 127;
constexpr uint8_t code_of_16 = 128;  // and so on upwards

class HighValues {
 public:
  explicit HighValues(const LaneSet& lane_set)
      : moves_(uint128_t{lane_set.high_moves} << 64 | lane_set.moves) {}

  // Replaces each 0 among the codes of these piles, which must follow those of the last call.
  void fill_in(uint8_t* codes, Range piles) {
    for (int64_t pile = piles.begin; pile < piles.end; ++pile) {
      if (codes[pile] != 0) {
        const void* const next = std::memchr(codes + pile, 0, piles.end - pile);
        if (next == nullptr) return;
        pile = static_cast<const uint8_t*>(next) - codes;
      }
      codes[pile] = static_cast<uint8_t>(code_of_16 + place(pile));
    }
  }

 private:
  struct Value {
    uint128_t reaching;  // bit k: the pile k + 1 after last_pile has a move to this value
    int64_t last_pile;

    // The same bits, counted from `pile` itself.
    uint128_t from(int64_t pile) const {
      const int64_t shift = pile - last_pile - 1;
      return shift < 128 ? reaching >> shift : 0;
    }
  };

  // Gives the pile the least value that it cannot reach, and returns that less 16.
  size_t place(int64_t pile) {
    size_t value = 0;
    while (value < count_ && (values_[value].from(pile) & 1) != 0) ++value;
    const uint128_t others = value < count_ ? values_[value].from(pile) >> 1 : 0;
    values_[value] = {others | moves_, pile};
    count_ = std::max(count_, value + 1);
    return value;
  }

  uint128_t moves_;
  size_t count_ = 0;
  std::array<Value, largest_move_in_wide_lanes> values_;
};

}  // namespace

Periodicity CodeRow::fill_in_high_values(const LaneSet& lane_set, int64_t window, int64_t period) {
  HighValues high_values(lane_set);
  high_values.fill_in(bytes_.data() + margin, {0, length_});
  const int64_t preperiod = start_of_repeats(data(), length_ - period, period);
  if (preperiod + period + window <= length_) return {preperiod, period};

  while (length_ <= longest) {
    const int64_t first = length_;
    const int64_t count = length_ / 2;
    uint8_t* const added = extend(count);
    for (int64_t i = 0; i < count; ++i) {
      added[i] = added[i - period] < code_of_16 ? added[i - period] : 0;
    }
    high_values.fill_in(added - first, {first, length_});
    if (const Periodicity found = periodicity_in_row(codes(), window); found.decided())
      return found;
  }
  return {};
}

void CodeRow::grow() { bytes_.resize(length_ + length_ / 4 + 4 * margin, no_code); }

}  // namespace parlour::take
