// The work of one block of take.piles.
#pragma once

#include "games/take/table/table.hpp"
#include "study/output.hpp"
#include "study/sweep.hpp"

namespace parlour::take {

// What a sweep of take.piles asks about each set.
struct PilesRequest {
  explicit PilesRequest(const Sweep& asked);

  // Refuses a pile that is out of reach.
  TableShape shape_or_refuse(const Value& set, Sequence sequence, const Poll& poll) const;

  // A row is the piles of one set under one convention.
  Sequence sequence_of(int64_t row) const;

  bool needs_grundy_values() const { return stores_grundy || stores_first_piles; }

  const Sweep& sweep;
  const Axis& sets;
  const Axis& piles;
  int64_t greatest_pile;
  int64_t max_piles;
  int64_t conventions;  // for each set: 1 where they are linked
  bool stores_wins;
  bool stores_moves;
  bool stores_grundy;
  bool stores_first_piles;
  bool stores_powers;  // losing_piles_below
  bool wide_moves;     // whether a winning move may need more than 32 bits
};

// Puts the datasets that have a value for each pile, and returns how many piles lose, by set and
// convention. Unless `in_one_piece`, which needs the whole `pile` axis, each row is put by itself
// in pieces of Plan::usual_chunk_size. The block that begins a row adds first_pile and
// losing_piles_below to the totals, under their own names and the numbers of their rows.
std::vector<int64_t> compute_piles(const PilesRequest& request, Range sets, Range piles,
                                   bool in_one_piece, BlockOutput& output);

}  // namespace parlour::take
