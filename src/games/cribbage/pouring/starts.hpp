// Numbers the starts of one total in lexicographic order, with no gaps.
//
// Take a start x[0] <= x[1] <= ..., and let k players stand from x[i] on. Their excess is what they
// hold beyond x[i] each. The starts that agree with this one before i, and are greater at i, are
// the ways to split that excess into k positive parts. So the starts after this one are a sum of
// partition counts, one for each player but the last, from tables only as long as the total.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "games/cribbage/pouring/rules.hpp"

namespace parlour::cribbage {

// Holdings then fit 31 bits.
inline constexpr int64_t largest_pouring_total = 2'000'000'000;

using Rising = std::array<uint32_t, most_players>;

class StartNumbers {
 public:
  StartNumbers(int players, uint32_t total);

  int64_t size() const { return size_; }
  int players() const { return players_; }
  int64_t number_of(const Rising& start) const;
  // The first start in the row of that number.
  Rising row_of(int64_t number) const;

  // For each sum, the ways to split it into 3 or more positive parts. Two parts give sum / 2.
  const int64_t* splits_into(int parts) const { return splits_[parts].data(); }

 private:
  int players_;
  uint32_t total_;
  std::array<std::vector<int64_t>, most_players + 1> splits_;
  int64_t size_;
};

// Gives the starts that have some rising numbers. It walks the rows, in each of which only the two
// richest players differ.
class StartWalk {
 public:
  // It begins at the row of that number.
  StartWalk(const StartNumbers& numbers, int64_t first_number);

  // These are for numbers that exist, each no less than the one before.
  Rising start_at(int64_t number);
  void go_to_row_of(int64_t number) {
    while (number >= row_.end) next_row();
  }

  const Range& row() const { return row_; }
  const Rising& first_of_row() const { return first_; }

 private:
  int64_t row_size() const { return (first_[last_] - first_[last_ - 1]) / 2 + 1; }

  // Raises the last holding that can rise, and levels those after it.
  void next_row() {
    uint32_t rest = first_[last_] + first_[last_ - 1];
    for (size_t i = last_ - 1; i-- > 0;) {
      rest += first_[i];
      const uint32_t raised = first_[i] + 1;
      if (raised * (last_ + 1 - i) > rest) continue;
      for (size_t j = i; j < last_; ++j) {
        first_[j] = raised;
        rest -= raised;
      }
      first_[last_] = rest;
      break;
    }
    row_ = {row_.end, row_.end + row_size()};
  }

  size_t last_;   // the richest player
  Rising first_;  // of the row
  Range row_;
};

}  // namespace parlour::cribbage
