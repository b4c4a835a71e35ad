#include "games/cribbage/pouring/triples.hpp"

#include "games/cribbage/pouring/backward.hpp"

namespace parlour::cribbage {

double TripleGames::bytes(int64_t largest_sum) {
  const auto sum = static_cast<double>(largest_sum + 1);
  return sum * sum * sum / 36 + 64 * sum;
}

void TripleGames::fill(const Poll& poll) {
  allocate();
  // The first pass leaves out the sums that other threads are at, and the second waits for them.
  for (const bool waits : {false, true}) {
    for (int64_t sum = 3; sum <= largest_sum_; ++sum) {
      std::unique_lock lock(sums_[sum].filling, std::defer_lock);
      if (waits) {
        lock.lock();
      } else if (!lock.try_lock()) {
        continue;
      }
      if (!sums_[sum].is_filled) fill_sum(sum, poll.held_at(bytes(sum - 1) / bytes(largest_sum_)));
    }
  }
}

void TripleGames::allocate() {
  const std::lock_guard lock(allocating_);
  if (games_) return;
  first_places_.assign(2, 0);
  for (int64_t a = 1; 3 * a <= largest_sum_; ++a) {
    const int64_t b_past_last = (largest_sum_ - a) / 2 + 1;
    first_places_.push_back(place_of(a, b_past_last, b_past_last));
  }
  sums_ = std::vector<Sum>(largest_sum_ + 1);
  games_ = std::make_unique_for_overwrite<uint8_t[]>(first_places_.back());
}

// Three players can always clear someone, so every entry is written.
void TripleGames::fill_sum(int64_t sum, const Poll& poll) {
  poll(0);
  search_backwards(
      {.multiplier = 2, .players = 3, .total = sum}, poll,
      [&](const StartBatch& starts, int64_t games) {
        for (size_t i = 0; i < starts.count; ++i) {
          games_[place_of(starts.column(0)[i], starts.column(1)[i], starts.column(2)[i])] =
              static_cast<uint8_t>(games);
        }
      });
  sums_[sum].is_filled = true;
}

}  // namespace parlour::cribbage
