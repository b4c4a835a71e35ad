#pragma once

#include <span>

#include "games/cribbage/solver/doubling.hpp"
#include "games/cribbage/solver/gaps.hpp"
#include "games/cribbage/solver/lane_player.hpp"

namespace parlour::cribbage {

// Gives each start to the fastest method that applies: the theorem for doubling, the gaps above it,
// and the lanes for the rest. Whole multipliers are always decided, whatever `max_games`.
class Solver {
 public:
  Solver(int64_t max_games, Detail detail, const PeriodTable& periods)
      : fates(detail),
        doubling_(periods, fates, progress),
        lanes_(max_games, fates, progress),
        gaps_(max_games, fates, progress, lanes_) {}

  // The starts at these positions are added next, each once.
  void use(const Stakes& stakes, int64_t largest_total, Range positions);
  void add(const Line& line);
  // Start i has position first_position + i.
  void add(std::span<const int64_t> a, std::span<const int64_t> b, int64_t first_position);
  // Completes `fates`.
  void finish() { lanes_.finish(); }

  Fates fates;
  Pacer progress;  // a step is a start that is settled

 private:
  Doubling doubling_;
  LanePlayer lanes_;
  Gaps gaps_;
  bool is_doubling_ = false;
  bool has_gaps_ = false;
  bool repays_gap_table_ = false;
};

}  // namespace parlour::cribbage
