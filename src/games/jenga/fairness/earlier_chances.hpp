#pragma once

#include <map>
#include <mutex>

#include "study/plan.hpp"

namespace parlour::jenga {

// A block takes a few values from each of many chunks of an earlier result, and other blocks take
// their neighbours. So each piece is read once, and kept.
class EarlierChances {
 public:
  // `last` serves one thread, and saves it the lock.
  struct Piece {
    const Stored* stored = nullptr;
    Range points;
    std::span<const double> values;
  };

  double at(const EarlierPoint& earlier, Piece& last) {
    const int64_t point = earlier.point;
    if (earlier.stored != last.stored || point < last.points.begin || point >= last.points.end)
      last = piece_at(*earlier.stored, point - point % Plan::usual_chunk_size);
    return last.values[point - last.points.begin];
  }

 private:
  struct Kept {
    std::mutex reading;
    std::vector<double> values;
  };

  Piece piece_at(const Stored& stored, int64_t first) {
    constexpr std::string_view name = "first_player_win_chance";
    std::unique_lock finding(mutex_);
    Kept& kept = kept_[{&stored, first}];
    finding.unlock();
    const std::scoped_lock lock(kept.reading);
    if (kept.values.empty())
      kept.values =
          stored.reals(name, {first, std::min(first + Plan::usual_chunk_size, stored.size(name))});
    return {&stored, {first, first + std::ssize(kept.values)}, kept.values};
  }

  std::mutex mutex_;
  std::map<std::pair<const Stored*, int64_t>, Kept> kept_;
};

}  // namespace parlour::jenga
