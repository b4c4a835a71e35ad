#pragma once

#include <optional>
#include <string>

#include "core/resumable.hpp"
#include "games/take/move_sets.hpp"

namespace parlour::take {

// Each kind of set has its own ways to fill a table.
enum class SetKind {
  listed,
  exponential,  // Fibonacci numbers and factorials, which have few moves
  polynomial,   // squares, cubes and triangular numbers, which have few losing piles
  primes,
};
SetKind kind_of(const Value& set);

// Which piles a table holds, and where the others lie in it.
struct TableShape {
  Moves moves;  // those that a pile in the table allows
  Sequence sequence = Sequence::wins;
  int64_t size = 0;
  // Unless 0, every pile from `size` on has the value and the winning moves of the pile this much
  // smaller.
  int64_t period = 0;
  SetKind kind = SetKind::listed;

  int64_t position_of(int64_t pile) const {
    return pile < size ? pile : size - period + (pile - size) % period;
  }

  // The work of filling the table, which is saved only if it can be long.
  Resumable filling(const Poll& poll, VisitState state) const;
};

// Empty if `greatest_pile` is out of reach. `known` saves the search for the period.
std::optional<TableShape> shape_table(const Value& set, Sequence sequence, int64_t greatest_pile,
                                      int64_t max_piles, const Poll& poll,
                                      std::optional<Periodicity> known = std::nullopt);

// Why it was empty, and what to do. `setting` is max_piles as the user knows it.
std::string out_of_reach_cause(const Value& set, Sequence sequence, int64_t greatest_pile,
                               int64_t max_piles, std::string_view setting);

// The positions of the values of a `pile` axis, from that index on.
void find_positions(const TableShape& shape, const Axis& piles, int64_t first_index,
                    std::span<int64_t> positions);

}  // namespace parlour::take
