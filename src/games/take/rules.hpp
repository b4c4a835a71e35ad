// Subtraction games, played literally. Every fast path is tested and audited against these loops.
#pragma once

#include <vector>

#include "study/axis.hpp"

namespace parlour::take {

using Moves = NumberSet;  // rising

enum class Convention { normal, misere };
enum class Sequence { wins, misere_wins, grundy };

constexpr Sequence wins_under(Convention convention) {
  return convention == Convention::normal ? Sequence::wins : Sequence::misere_wins;
}

// Grundy values are those of normal play.
constexpr Convention convention_of(Sequence sequence) {
  return sequence == Sequence::misere_wins ? Convention::misere : Convention::normal;
}

// The least numbers with value(n + period) = value(n) for every pile n >= preperiod.
struct Periodicity {
  int64_t preperiod = -1;
  int64_t period = -1;

  bool decided() const { return period > 0; }
  Periodicity within(int64_t max_piles) const {
    return preperiod + period <= max_piles ? *this : Periodicity{};
  }
  bool operator==(const Periodicity&) const = default;
};

// The chance that a player picks a legal move at random instead of the best one.
struct RandomMoves {
  double first = 0;
  double second = 0;
};

// For piles 0..piles-1: the Grundy value, or else 1 where the player to move wins and 0 where not.
std::vector<int32_t> literal_values(const Moves& moves, Sequence sequence, int64_t piles);

// The least move to a losing pile, or 0. `wins` comes from literal_values.
int64_t literal_winning_move(const Moves& moves, const std::vector<int32_t>& wins, int64_t pile);

// Undecided where preperiod + period would exceed max_piles.
Periodicity literal_periodicity(const Moves& moves, Sequence sequence, int64_t max_piles);

// For piles 0..piles-1, the chance that the first player wins.
std::vector<double> literal_win_chances(const Moves& moves, Convention convention,
                                        RandomMoves random, int64_t piles);

// How many piles the loops above get through in about a tenth of a second.
int64_t literal_reach(const Moves& moves);

}  // namespace parlour::take
