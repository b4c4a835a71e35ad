#include "games/cribbage/pouring/starts.hpp"

namespace parlour::cribbage {

StartNumbers::StartNumbers(int players, uint32_t total)
    : players_(players), total_(total), size_(total / 2) {
  for (int parts = 3; parts <= players; ++parts) {
    std::vector<int64_t>& ways = splits_[parts];
    ways.resize(total + 1);
    // Either some part is 1, or every part can give up 1.
    for (int64_t sum = parts; sum <= total; ++sum) {
      ways[sum] = (parts == 3 ? (sum - 1) / 2 : splits_[parts - 1][sum - 1]) + ways[sum - parts];
    }
    size_ = ways[total];
  }
}

int64_t StartNumbers::number_of(const Rising& start) const {
  int64_t later = (start[players_ - 1] - start[players_ - 2]) / 2;
  uint32_t rest = total_;
  for (int i = 0; i < players_ - 2; ++i) {
    later += splits_[players_ - i][rest - (players_ - i) * start[i]];
    rest -= start[i];
  }
  return size_ - 1 - later;
}

StartWalk::StartWalk(int players, uint32_t total) : last_(players - 1) {
  first_.fill(1);
  first_[last_] = total - (players - 1);
  row_.end = row_size();
}

// Raises the last holding that can rise, and levels those after it.
void StartWalk::next_row() {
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

}  // namespace parlour::cribbage
