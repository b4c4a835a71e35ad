// How the take studies are cut into blocks. Frozen: see Plan.
#pragma once

#include "games/take/move_sets.hpp"
#include "study/sweep.hpp"

namespace parlour::take {

// For take.periods, and for a census with a move_count.
int64_t sets_in_block(SetSizes sizes, Sequence sequence);

// For a census of any number of moves: how many of the greatest possible moves below the largest
// vary within one block.
int64_t open_moves_in_block(int64_t largest_move, Sequence sequence);

// For a census of symmetric sets, of which there are `sets` with those sizes.
double nominal_symmetric_time(SetSizes sizes, Sequence sequence);
int64_t symmetric_sets_in_block(SetSizes sizes, Sequence sequence, int64_t sets);

// For take.fairness: a game is a value of every axis but `pile`.
Tiling tile_games(const Sweep& sweep);

// A block of take.piles is a run of whole sets, or else a slice of one set's piles. Each slice
// makes the set's table again, so slices are long beside a table, and a set with no period has only
// one.
struct PilesCut {
  explicit PilesCut(const Sweep& sweep);

  int64_t blocks() const { return divide_up(sets, sets_in_block) * slices; }
  Range sets_of(int64_t block) const;
  Range piles_of(int64_t block) const;

  int64_t sets;
  int64_t piles;
  int64_t sets_in_block = 1;
  int64_t piles_in_slice;
  int64_t slices = 1;
};

}  // namespace parlour::take
