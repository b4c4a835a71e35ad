// The states below a census's table, when no start ends.
//
// Below 2, a poorer player who is far behind gains grown(x) - x from x in each game, until reaching
// the table. That gain rises with x, by 1 at a time. So climbs never merge, and one begins at each
// holding that is skipped where the gain rises. Going down through the holdings, the climbs take
// turns in a ring, and each leaves the ring where it begins. A climb has one holding for each lap
// that it has stayed. So the work is for each climb, and not for each of its 1 / (m - 1) holdings.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstring>
#include <span>
#include <vector>

#include "games/cribbage/rules.hpp"

namespace parlour::cribbage {

// Members take turns in a ring, and leave it one by one. It is kept in blocks, so that many turns
// cost a few subtractions, and a member who leaves moves only the rest of one block.
template <class Member>
class ShrinkingRing {
 public:
  // It uses up `members`. `usual_turns` is about how many pass before each one leaves.
  ShrinkingRing(std::span<Member> members, double usual_turns)
      : members_(members.data()),
        block_size_(64 + static_cast<int64_t>(2 * std::sqrt(usual_turns))),
        size_(std::ssize(members)) {
    cut_into_blocks();
  }

  int64_t laps() const { return laps_; }

  // So many members take their turns, and the next one leaves.
  Member leaves_after(int64_t turns) {
    if (const int64_t rest = sizes_[block_] - read_; turns >= rest) {
      pass(rest);
      sizes_[block_] = written_;
      turns = find_later_block(turns - rest);
      read_ = 0;
      written_ = 0;
    }
    pass(turns);
    --size_;
    return members_[block_ * block_size_ + read_++];
  }

 private:
  // Closes up behind those who have left this block.
  void pass(int64_t turns) {
    Member* const block = members_ + block_ * block_size_;
    if (read_ > written_) std::memmove(block + written_, block + read_, turns * sizeof(Member));
    read_ += turns;
    written_ += turns;
  }

  // Returns the turns that are left for that block.
  int64_t find_later_block(int64_t turns) {
    for (size_t block = block_ + 1;; ++block) {
      if (block == sizes_.size()) {
        block = 0;
        laps_ += 1 + turns / size_;
        turns %= size_;
        if (sizes_.size() > 1 && 2 * size_ < std::ssize(sizes_) * block_size_) fill_blocks();
      }
      if (turns < sizes_[block]) {
        block_ = static_cast<int64_t>(block);
        return turns;
      }
      turns -= sizes_[block];
    }
  }

  void fill_blocks() {
    Member* end = members_;
    for (size_t block = 0; block < sizes_.size(); ++block) {
      std::memmove(end, members_ + block * block_size_, sizes_[block] * sizeof(Member));
      end += sizes_[block];
    }
    cut_into_blocks();
  }

  void cut_into_blocks() {
    sizes_.assign(size_ / block_size_, block_size_);
    if (size_ % block_size_ > 0) sizes_.push_back(size_ % block_size_);
  }

  Member* members_;
  int64_t block_size_;
  int64_t size_;
  std::vector<int64_t> sizes_;  // of the blocks
  int64_t block_ = 0;           // whose turn it is
  int64_t read_ = 0;            // the next turn's place in that block
  int64_t written_ = 0;         // how many before that place are still there
  int64_t laps_ = 0;
};

class Climbs {
 public:
  // The table begins at the holding `end`.
  Climbs(const Stakes& stakes, int64_t end)
      : stakes_(stakes),
        above_one_(stakes.multiplier.numerator - stakes.multiplier.denominator),
        end_(end) {}

  // They arrive at the first so many states of the table.
  int64_t count() const {
    return end_ == 1 ? 0 : static_cast<int64_t>(stakes_.grown<int128_t>(end_ - 1)) - (end_ - 1);
  }
  // The holdings from 1 that gain nothing, and so stay where they are.
  int64_t stuck() const {
    return count() == 0 ? end_ - 1 : static_cast<int64_t>(just_short_of(1) / above_one_);
  }

  // The sum, over the holdings that climb, of value_of(the entry at which each arrives). It uses up
  // the table.
  template <class Entry, class ValueOf>
  int128_t sum(Entry* table, const ValueOf& value_of) const {
    const std::span arrivals(table, count());
    if (arrivals.empty()) return 0;
    const int64_t spacing = stakes_.multiplier.denominator / above_one_;
    const int64_t spacing_remainder = stakes_.multiplier.denominator % above_one_;
    std::ranges::reverse(arrivals);
    ShrinkingRing<Entry> ring(arrivals, static_cast<double>(spacing));

    // The holdings at which the gain rises are stepped along with their remainder.
    int64_t turns = end_ - 1 - static_cast<int64_t>(just_short_of(count()) / above_one_);
    auto remainder = static_cast<int64_t>(just_short_of(count()) % above_one_);
    int128_t values = 0;
    for (size_t climb = 0; climb < arrivals.size(); ++climb) {
      const Entry value = value_of(ring.leaves_after(turns));
      values += int128_t{ring.laps()} * value;
      remainder -= spacing_remainder;
      turns = spacing + (remainder < 0 ? 1 : 0);
      remainder += remainder < 0 ? above_one_ : 0;
    }
    return values;
  }

 private:
  // A holding gains less than `gain` just when, times above_one_, it is at most this.
  int128_t just_short_of(int64_t gain) const {
    return int128_t{gain} * stakes_.multiplier.denominator - stakes_.rounding_offset() - 1;
  }

  Stakes stakes_;
  int64_t above_one_;  // the numerator of m - 1
  int64_t end_;
};

}  // namespace parlour::cribbage
