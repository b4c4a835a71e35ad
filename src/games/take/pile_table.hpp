// The value of any pile up to some greatest one, by a table that ends where the values repeat.
#pragma once

#include <optional>
#include <string>

#include "games/take/pile_stream.hpp"
#include "games/take/prime_piles.hpp"

namespace parlour::take {

// A winning move is stored in 32 bits, and a named set has moves as large as the pile.
inline constexpr int64_t most_table_piles = int64_t{1} << 31;

// Which piles a table holds, and where the others lie in it.
struct TableShape {
  Moves moves;  // those that a pile in the table allows
  Sequence sequence = Sequence::wins;
  int64_t size = 0;
  // Unless 0, every pile from `size` on has the value and the winning moves of the pile this much
  // smaller.
  int64_t period = 0;
  bool moves_are_primes = false;

  int64_t position_of(int64_t pile) const {
    return pile < size ? pile : size - period + (pile - size) % period;
  }
};

// Empty if `greatest_pile` is out of reach. `known` saves the search for the period.
std::optional<TableShape> shape_table(const Value& set, Sequence sequence, int64_t greatest_pile,
                                      int64_t max_piles, const Poll& poll,
                                      std::optional<Periodicity> known = std::nullopt);

// Why it was empty, and what to do. `setting` is max_piles as the user knows it.
std::string out_of_reach_cause(const Value& set, Sequence sequence, int64_t greatest_pile,
                               int64_t max_piles, std::string_view setting);

template <class Stream>
class PileTable {
 public:
  using Number = typename Stream::Number;

  PileTable(TableShape shape, const Poll& poll) : shape_(std::move(shape)), values_(shape_.size) {
    if (shape_.moves_are_primes) {
      fill_prime_piles<Number>(shape_.moves, shape_.sequence, values_.all(), poll);
    } else {
      Stream(shape_.moves, shape_.sequence, shape_.size, poll).next(values_.all());
    }
  }

  const TableShape& shape() const { return shape_; }
  std::span<const Number> values() const { return values_.all(); }
  Number at(int64_t pile) const { return values_[shape_.position_of(pile)]; }

 private:
  TableShape shape_;
  Zeros<Number> values_;
};

using WinsTable = PileTable<WinsStream>;
using GrundyTable = PileTable<GrundyStream>;

// 0 where there is none.
int32_t least_winning_move(const WinsTable& wins, int64_t pile);
// The same for every position of the table, at less cost for each.
Zeros<int32_t> least_winning_moves(const WinsTable& wins, const Poll& poll);

// How many of those values of a `pile` axis lose. For a range, the time is bounded by the table's
// size, however many they are.
int64_t count_losing(const WinsTable& wins, const Axis& piles, Range indices, const Poll& poll);

// The positions of those values of a `pile` axis.
void find_positions(const TableShape& shape, const Axis& piles, Range indices,
                    std::vector<int64_t>& positions);

}  // namespace parlour::take
