#pragma once

#include <algorithm>
#include <optional>
#include <utility>

namespace parlour {

// Tells from its polls how long some work will take. It goes by the latest pace, since the first
// moments may be a set-up, and only once two laps agree on that pace.
class Forecast {
 public:
  static constexpr double lap_seconds = 0.25;

  void note(double seconds, double share_done) {
    if (seconds - seconds_ < lap_seconds) return;
    earlier_pace_ = std::exchange(pace_, (share_done - share_done_) / (seconds - seconds_));
    seconds_ = seconds;
    share_done_ = share_done;
  }

  // Of the whole work.
  std::optional<double> seconds() const {
    const auto [slower, faster] = std::minmax(earlier_pace_, pace_);
    if (slower <= 0 || faster > 1.25 * slower) return std::nullopt;
    return seconds_ + (1 - share_done_) / pace_;
  }

 private:
  double seconds_ = 0;  // at the end of the last lap
  double share_done_ = 0;
  double pace_ = 0;
  double earlier_pace_ = 0;
};

}  // namespace parlour
