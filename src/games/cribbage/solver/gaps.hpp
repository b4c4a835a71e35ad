// Above a multiplier of 2, most starts go bust early, and need no games. In exact arithmetic, the
// shares a / (a + b) that last k games fill 2^k intervals, and a gap in the middle of each holds
// those that go bust in the next game. The games' roundings together count for less than a shift of
// the start by 1 / (multiplier - 1), so a start that lies that far inside a gap goes bust in the
// gap's game. The others are left to the lanes.
#pragma once

#include <array>

#include "games/cribbage/solver/lane_player.hpp"

namespace parlour::cribbage {

class Gaps {
 public:
  Gaps(int64_t max_games, Fates& fates, SettledStarts& progress, LanePlayer& lanes)
      : max_games_(max_games), fates_(fates), progress_(progress), lanes_(lanes) {}

  // For a multiplier above 2.
  void use(Fraction multiplier);
  // Fills whole stretches of the line.
  void settle(const Line& line);
  // Looks each start up in a table of the wider gaps. Start i has position first_position + i.
  void settle(std::span<const int64_t> a, std::span<const int64_t> b, int64_t first_position);

 private:
  // The shares from `below` to 1 - `above`, which last `games` games.
  struct Interval {
    double below = 0;
    double width = 1;
    double above = 0;
    int64_t games = 0;
  };
  static constexpr int64_t cells = 4096;

  Interval lower_part(const Interval& interval) const;
  Interval upper_part(const Interval& interval) const;
  void descend(const Line& line, Range indices, const Interval& interval);
  void write_busts(const Line& line, Range indices, int64_t games);
  void tabulate(const Interval& interval);

  int64_t max_games_;
  Fates& fates_;
  SettledStarts& progress_;
  LanePlayer& lanes_;

  double shrink_ = 0;  // 1 / multiplier
  double drift_ = 0;   // the shift of a start that outweighs all roundings
  int64_t deepest_game_ = 0;
  double starts_per_unit_ = 1;  // 1 / the line's step
  bool has_table_ = false;
  std::array<int8_t, cells + 1> bust_game_{};  // by share; 0 where that does not tell
};

}  // namespace parlour::cribbage
