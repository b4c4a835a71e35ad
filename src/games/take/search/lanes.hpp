// Finds the periods of many small sets at once, one in each SIMD lane. Sets take unequal times, so
// they come out in another order than they went in, and some wait inside for company.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "games/take/move_sets.hpp"

namespace parlour::take {

inline constexpr int64_t largest_move_in_lanes = 51;
// Who wins can also be found in lanes of two words, which take no optional moves.
inline constexpr int64_t largest_move_in_wide_lanes = 128;

// A set of moves, as the lanes take it.
struct LaneSet {
  MoveBits moves = 0;
  MoveBits optional = 0;    // other moves, of which the caller asks whether they would matter
  int64_t label = 0;        // for the caller's own use
  MoveBits high_moves = 0;  // bit k: the move 65 + k
};

LaneSet lane_set_of(const Moves& moves, int64_t label);
Moves moves_of(const LaneSet& lane_set);

struct Solved {
  LaneSet lane_set;
  // Undecided if the set is too long, or its values or jumps too large, for the lanes.
  Periodicity periodicity;
  // Any of the optional moves but these can be added, in any combination, and no value changes.
  MoveBits mattering = 0;
};

inline Solved given_up(const LaneSet& lane_set) { return {lane_set, {}, lane_set.optional}; }

class Lanes {
 public:
  virtual ~Lanes() = default;

  // Both append to `solved`.
  virtual void feed(std::span<const LaneSet> sets, std::vector<Solved>& solved) = 0;
  virtual void drain(std::vector<Solved>& solved) = 0;
};

// No move of a set, optional or not, may exceed `window`, nor `window` the limit above.
std::unique_ptr<Lanes> make_wins_lanes(int64_t window, Convention convention);
std::unique_ptr<Lanes> make_grundy_lanes(int64_t window);

}  // namespace parlour::take
