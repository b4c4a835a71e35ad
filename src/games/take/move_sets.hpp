// The forms that a set of moves takes: a list, a name, or the bits of a word.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "games/take/pile_stream.hpp"
#include "games/take/rules.hpp"

namespace parlour::take {

// A greater pile can be reached only by a period.
inline constexpr int64_t greatest_table_pile = int64_t{1} << 40;

// Bit k is set where a player may take k + 1 counters.
using MoveBits = uint64_t;

constexpr MoveBits bit_of(int64_t move) { return MoveBits{1} << (move - 1); }
// For moves of at most 64.
MoveBits bits_of(const Moves& moves);
Moves moves_of(MoveBits bits);

// "squares", "primes", "fibonacci", "factorials", "cubes" and "triangular"
std::vector<std::string> named_sets();
bool is_primes(const Value& set);
// The members of a listed or named set that are at most `largest`. Listing the primes can take
// seconds, so it polls, though its share stands still.
Moves moves_up_to(const Value& set, int64_t largest, const Poll& poll = never_stop);

// The legal moves of the first so many piles together.
double legal_moves_below(const Moves& moves, int64_t piles);
// About how many those are, without listing them. The cut of take.piles depends on this.
double rough_move_count(const Value& set, int64_t largest);

// Turns a set from 1..up_to into the next of its size in lexicographic order, if there is one.
void advance_set(Moves& moves, int64_t up_to);

// Gives the values of an axis in turn, from `first` on, much faster than Axis::value does.
class SetReader {
 public:
  SetReader(const Axis& sets, int64_t first) : sets_(sets), next_index_(first) {}
  const Value& next();

 private:
  const Axis& sets_;
  int64_t next_index_;
  Value set_;
};

// Every set of a list, or the first and last of all combinations.
std::vector<Value> telling_sets(const Axis& sets);

// A symmetric set holds L - s whenever it holds a move s below its largest move L.
enum class SetFamily { all, symmetric };

// The largest move and the most moves of any listed set on an axis.
struct SetSizes {
  int64_t largest_move = 0;
  int64_t move_count = 0;
};
SetSizes sizes_of(const Axis& sets);

}  // namespace parlour::take
