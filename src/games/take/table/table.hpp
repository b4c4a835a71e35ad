// The value of any pile up to some greatest one, by a table that ends where the values repeat.
#pragma once

#include "games/take/table/values.hpp"

namespace parlour::take {

void fill_table(const TableShape& shape, WinsValues& values, const Poll& poll);
void fill_table(const TableShape& shape, GrundyValues& values, const Poll& poll);

template <class Values>
struct PileTable {
  // It is empty until it is filled, or loaded from a checkpoint.
  explicit PileTable(TableShape wanted) : shape(std::move(wanted)), values(shape) {}
  PileTable(TableShape wanted, const Poll& poll) : PileTable(std::move(wanted)) { fill(poll); }

  void fill(const Poll& poll) { fill_table(shape, values, poll); }
  int at(int64_t pile) const { return values.at(shape.position_of(pile)); }

  TableShape shape;
  Values values;
};

using WinsTable = PileTable<WinsValues>;
using GrundyTable = PileTable<GrundyValues>;

// Under normal play, the piles that lose are those whose Grundy value is 0.
WinsTable wins_from(GrundyTable&& grundy, const Poll& poll);

// How many of those values of a `pile` axis lose. For a range, the time is bounded by the table's
// size, however many they are.
int64_t count_losing(const WinsTable& wins, const Axis& piles, Range indices, const Poll& poll);

// How many powers of 2, from 1 on, are at most the number of piles from 0 to this one.
int64_t powers_covered(int64_t greatest_pile);
// How many piles below each of those powers lose.
std::vector<int64_t> count_losing_below_powers(const WinsTable& wins, int64_t greatest_pile,
                                               const Poll& poll);

// The least pile with each value that some pile has.
std::vector<int64_t> first_piles(const GrundyTable& table);

}  // namespace parlour::take
