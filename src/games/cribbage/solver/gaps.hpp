// Above a multiplier of 2, most starts go bust early, and need no games. In exact arithmetic, the
// shares a / (a + b) that last k games fill 2^k intervals, and a gap in the middle of each holds
// those that go bust in the next game. The games' roundings together count for less than a shift of
// the start by 1 / (multiplier - 1), so a start that lies that far inside a gap goes bust in the
// gap's game. The others are played.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <vector>

#include "games/cribbage/solver/gap_pattern.hpp"
#include "games/cribbage/solver/lane_player.hpp"

namespace parlour::cribbage {

class Gaps {
 public:
  Gaps(int64_t max_games, Fates& fates, Pacer& progress, LanePlayer& lanes)
      : max_games_(max_games), fates_(fates), progress_(progress), lanes_(lanes) {}

  // For a multiplier above 2.
  void use(const Stakes& stakes);
  // Fills whole stretches of the line.
  void settle(const Line& line);
  // Looks each start up in a table of the wider gaps. Start i has position first_position + i.
  void settle(std::span<const int64_t> a, std::span<const int64_t> b, int64_t first_position);

 private:
  static constexpr int64_t cells = 4096;

  void descend(Range indices, const ShareInterval& interval);
  std::optional<int> games_worth_a_pattern(Range indices, const ShareInterval& interval) const;
  const GapPattern& pattern_of(int games);
  void leave_to_play(Range indices, int64_t games);
  void write_games(const Line& line);
  void tabulate(const ShareInterval& interval);

  int64_t max_games_;
  Fates& fates_;
  Pacer& progress_;
  LanePlayer& lanes_;

  Stakes stakes_;
  double shrink_ = 0;  // 1 / multiplier
  double drift_ = 0;   // the shift of a start that outweighs all roundings
  int64_t deepest_game_ = 0;
  std::vector<GapPattern> patterns_;  // by their games, as far as they have been needed

  LineMeasure line_;
  SortedStarts sorted_;
  int64_t games_reached_ = 0;  // by the gaps of this line
  size_t room_ = 0;
  std::unique_ptr<int32_t[]> to_play_;  // mostly unused, and so never cleared
  std::unique_ptr<int8_t[]> bust_games_;

  bool has_table_ = false;
  std::array<int8_t, cells + 1> bust_game_{};  // by share; 0 where that does not tell
};

}  // namespace parlour::cribbage
