#pragma once

#include <algorithm>
#include <array>
#include <ostream>
#include <set>

#include "games/take/pile_stream.hpp"

namespace parlour::take {

inline constexpr std::array all_sequences{Sequence::wins, Sequence::misere_wins, Sequence::grundy};

inline std::ostream& operator<<(std::ostream& out, const Periodicity& found) {
  return out << "preperiod " << found.preperiod << ", period " << found.period;
}

// Sets of every density, the same on every machine.
class RandomSets {
 public:
  explicit RandomSets(uint64_t seed) : counter_(seed << 32) {}

  int64_t below(int64_t count) { return static_cast<int64_t>(mix(++counter_) % count); }

  Moves next(int64_t largest) {
    const int64_t sixteenths = 1 + below(15);
    Moves moves;
    for (int64_t move = 1; move < largest; ++move) {
      if (below(16) < sixteenths) moves.push_back(move);
    }
    moves.push_back(largest);
    return moves;
  }

  // With that many moves or, where two draws agree, fewer.
  Moves few(int64_t count, int64_t largest) {
    std::set<int64_t> moves{largest};
    // Small least moves take paths of their own, so they get a fair share.
    if (count > 1) moves.insert(1 + below(std::min(largest, int64_t{2} << below(8))));
    for (int64_t i = 2; i < count; ++i) moves.insert(1 + below(largest));
    return {moves.begin(), moves.end()};
  }

 private:
  uint64_t counter_;
};

}  // namespace parlour::take
