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

// The starts that come later fall as a holding rises, so bisection finds each holding in turn.
Rising StartNumbers::row_of(int64_t number) const {
  Rising start{};
  int64_t later = size_ - 1 - number;
  uint32_t rest = total_;
  uint32_t least = 1;
  for (int i = 0; i < players_ - 2; ++i) {
    const auto parts = static_cast<uint32_t>(players_ - i);
    for (uint32_t most = rest / parts; least < most;) {
      const uint32_t middle = least + (most - least) / 2;
      if (splits_[parts][rest - parts * middle] <= later) {
        most = middle;
      } else {
        least = middle + 1;
      }
    }
    later -= splits_[parts][rest - parts * least];
    start[i] = least;
    rest -= least;
  }
  start[players_ - 2] = least;
  start[players_ - 1] = rest - least;
  return start;
}

StartWalk::StartWalk(const StartNumbers& numbers, int64_t first_number)
    : last_(numbers.players() - 1), first_(numbers.row_of(first_number)) {
  row_.begin = numbers.number_of(first_);
  row_.end = row_.begin + row_size();
}

Rising StartWalk::start_at(int64_t number) {
  go_to_row_of(number);
  const auto along = static_cast<uint32_t>(number - row_.begin);
  Rising start = first_;
  start[last_ - 1] += along;
  start[last_] -= along;
  return start;
}

}  // namespace parlour::cribbage
