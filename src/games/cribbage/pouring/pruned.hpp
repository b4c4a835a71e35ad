// The starts that need at least some number of games under doubling, for many totals at once.
#pragma once

#include <map>

#include "games/cribbage/pouring/cut.hpp"
#include "games/cribbage/pouring/rules.hpp"
#include "games/cribbage/pouring/triples.hpp"

namespace parlour::cribbage {

struct HardStart {
  int64_t games = 0;
  Purses amounts;

  void visit(State& state) { state(games, amounts); }
  bool operator==(const HardStart&) const = default;
};
using HardStarts = std::map<int64_t, HardStart>;  // by total

// For each total at which this part has a start that needs search.min_games or more, the first of
// its hardest. The triples are filled, up to the greatest total less the other players.
HardStarts search_pruned(const PrunedSearch& search, int64_t part, const TripleGames& triples,
                         const Poll& poll);

}  // namespace parlour::cribbage
