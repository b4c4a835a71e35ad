#include "games/cribbage/pouring/starts.hpp"

#include <algorithm>

namespace parlour::cribbage {
namespace {

// Calls use<players>(). Loops over a known number of players are unrolled, and keep their state in
// registers.
template <int tried = 2, class Use>
void with_known_players(int players, const Use& use) {
  if constexpr (tried < most_players) {
    if (players > tried) return with_known_players<tried + 1>(players, use);
  }
  use.template operator()<tried>();
}

}  // namespace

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
  Rising start{};
  write(number, std::array<uint32_t, 1>{0}, start.data(), 1);
  return start;
}

void StartWalk::write(int64_t base, std::span<const uint32_t> offsets, uint32_t* holdings,
                      size_t stride) {
  with_known_players(static_cast<int>(last_) + 1, [=, this]<int players>() {
    for (size_t k = 0; k < offsets.size();) {
      while (base + offsets[k] >= row_.end) next_row();
      std::array<uint32_t, players> first;
      std::copy_n(first_.begin(), players, first.begin());
      const int64_t end = row_.end - base;
      const auto begin = static_cast<uint32_t>(row_.begin - base);
      for (; k < offsets.size() && offsets[k] < end; ++k) {
        const uint32_t along = offsets[k] - begin;
        for (int i = 0; i < players - 2; ++i) holdings[i * stride + k] = first[i];
        holdings[(players - 2) * stride + k] = first[players - 2] + along;
        holdings[(players - 1) * stride + k] = first[players - 1] - along;
      }
    }
  });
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
