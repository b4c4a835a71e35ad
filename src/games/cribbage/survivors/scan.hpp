// The last games of the search for survivors, in vector lanes.
#pragma once

#include <span>
#include <vector>

#include "core/integers.hpp"

namespace parlour::cribbage {

// A's holding and the total, after some games. The holding may lie outside 0..total, where the
// games were given to the wrong players.
template <class Number>
struct Share {
  Number a = 0;
  Number total = 0;
};

// Two starts that are Farey neighbours, after one sequence of winners. They lie on either side of
// all the starts that really have those winners, so below.a < 0 and above.a > above.total.
template <class Number>
struct Bracket {
  Share<Number> below;
  Share<Number> above;
};

struct Scan {
  // Doubles hold every number of a scan exactly if multiplier^games * max_total is at most this.
  static constexpr int64_t exact_limit = int64_t{1} << 49;
  static constexpr int most_games = 5;

  int64_t multiplier = 3;
  int64_t max_total = 0;
  int games = 1;  // 1..most_games
};

// Takes each coprime start within the brackets whose total is at most max_total, and plays
// scan.games more games. Returns the shares at that moment of all that never go bust, and of a few
// that do. No number in a bracket may be beyond 3 * max_total in size.
std::vector<Share<int64_t>> scan_brackets(const Scan& scan,
                                          std::span<const Bracket<double>> brackets);

}  // namespace parlour::cribbage
