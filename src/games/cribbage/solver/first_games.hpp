// Above doubling, finds which starts of a line go bust in their first games, as nearly all do.
#pragma once

#include <span>

#include "games/cribbage/solver/fates.hpp"

namespace parlour::cribbage {

struct FirstGames {
  static constexpr int64_t most_games = INT8_MAX;
  // Lanes may use this many places after the last of the indices.
  static constexpr size_t spare_places = 128;

  Stakes stakes;
  int64_t games = 1;
};

// Plays the starts at these indices of the line. It moves those that it cannot show to go bust to
// the front, and says how many they are. Unless `bust_games` is null, each index there gets the
// game in which its start goes bust, or else 0.
size_t drop_early_busts(const FirstGames& played, const Line& line, std::span<int32_t> indices,
                        int8_t* bust_games);

}  // namespace parlour::cribbage
