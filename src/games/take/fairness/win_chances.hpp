#pragma once

#include "core/poll.hpp"
#include "core/resumable.hpp"
#include "core/zeros.hpp"
#include "games/take/rules.hpp"

namespace parlour::take {

// The chance that the first player wins, pile after pile, remembering only as many piles as the
// largest move spans. Only +, -, * and / are used, in a fixed order, so every machine gets the same
// bits.
class WinChances {
 public:
  // `expected_piles` only scales the share that it polls with.
  WinChances(Moves moves, Convention convention, RandomMoves random, int64_t expected_piles = 0,
             const Poll& poll = never_stop);

  // No pile may be smaller than the one before it.
  double at(int64_t pile, const Resumable& piece = {});

  void visit(State& state);

 private:
  // The first player's chance, by whose turn it is.
  struct Chances {
    double on_first_turn = 0;
    double on_second_turn = 0;
  };

  void fill_below(int64_t end);

  Moves moves_;
  Chances when_stuck_;
  RandomMoves random_;
  Zeros<Chances> recent_;  // a ring
  Pacer pacer_;
  int64_t piles_between_polls_;
  size_t legal_moves_ = 0;
  int64_t next_pile_ = 0;
  int64_t next_safe_point_ = piles_between_polls_;
};

}  // namespace parlour::take
