// Finds the periods of many small sets at once, one in each SIMD lane. Sets take unequal times, so
// they come out in another order than they went in, and some wait inside for company.
#pragma once

#include <bit>
#include <memory>
#include <span>
#include <vector>

#include "games/take/move_sets.hpp"

namespace parlour::take {

inline constexpr int64_t largest_move_in_lanes = 51;
// Lanes for a window beyond that take no optional moves.
inline constexpr int64_t largest_move_in_wide_lanes = 128;
// For who wins, the window and the present pile must fit in two words.
inline constexpr int64_t largest_move_in_two_words = 127;

// A set of moves, as the lanes take it. It stands for a family: itself with any of `optional`.
struct LaneSet {
  MoveBits moves = 0;
  MoveBits optional = 0;
  int64_t label = 0;        // for the caller's own use
  MoveBits high_moves = 0;  // bit k: the move 65 + k
};

LaneSet lane_set_of(const Moves& moves, int64_t label);
Moves moves_of(const LaneSet& lane_set);

struct Solved {
  LaneSet lane_set;  // with only those optional moves that change no value
  int64_t sets = 0;  // in that family
  // Undecided if the set is too long for the lanes.
  Periodicity periodicity;
};

// Each set of a family that went into the lanes is in exactly one family that comes out.
struct LaneResults {
  std::vector<Solved> solved;
  std::vector<LaneSet> unsolved;

  // Takes the sets that have this optional move out of `family`.
  void split_off(LaneSet& family, MoveBits move) {
    family.optional ^= move;
    LaneSet& with_move = unsolved.emplace_back();
    with_move.moves = family.moves | move;
    with_move.optional = family.optional;
  }

  void add(const LaneSet& family, Periodicity periodicity) {
    Solved& result = solved.emplace_back();
    result.lane_set = family;
    result.sets = int64_t{1} << std::popcount(family.optional);
    result.periodicity = periodicity;
  }

  void give_up(LaneSet family) {
    while (family.optional != 0) split_off(family, std::bit_floor(family.optional));
    add(family, {});
  }
};

// The lanes split off the optional moves in the order in which they first matter, and the greatest
// first among equals. Any order would be right, but in this one a move is decided only where the
// values depend on it, so few sets with the same values are solved.
class Lanes {
 public:
  virtual ~Lanes() = default;

  // Both append to `results`.
  virtual void feed(std::span<const LaneSet> sets, LaneResults& results) = 0;
  virtual void drain(LaneResults& results) = 0;
};

// No move of a set, optional or not, may exceed `window`, nor `window` the limits above. Under
// misere play no optional move may be below the least move, nor that above 51.
std::unique_ptr<Lanes> make_wins_lanes(int64_t window, Convention convention);
// These may also give up a set whose preperiod + period exceeds max_piles.
std::unique_ptr<Lanes> make_grundy_lanes(int64_t window, int64_t max_piles);

}  // namespace parlour::take
