// Under doubling, three players or more can always clear someone, so a search need not remember
// where it has been. It tries every way of one game, then of two, and so on. The ways multiply so
// fast that the earlier rounds add little. The last game is never played out: it clears someone
// just when two players hold the same.
#include "games/cribbage/pouring/one_start.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace parlour::cribbage {
namespace {

class Deepening {
 public:
  Deepening(const Purses& start, int64_t most_tries)
      : players_(start.size()), tries_left_(most_tries) {
    std::ranges::copy(start, held_.begin());
  }

  // For a start in which no two players hold the same. It stops one game short of the 0.
  Solution solution_to_a_tie() {
    for (int games = 1;; ++games) {
      if (ties_after(games, 0)) {
        std::ranges::reverse(states_);
        return {Solution::found, games, states_};
      }
      if (tries_left_ < 0) return {Solution::past_limit, games};
    }
  }

 private:
  // `last_pair` has a bit for each player of the game before.
  bool ties_after(int games, unsigned last_pair) {
    for (size_t i = 0; i < players_ && tries_left_ >= 0; ++i) {
      for (size_t j = i + 1; j < players_; ++j) {
        const unsigned pair = 1U << i | 1U << j;
        // Games with no player in common are tried in one order only.
        if ((pair & last_pair) == 0 && pair < last_pair) continue;
        --tries_left_;
        const int64_t first = held_[i];
        const int64_t second = held_[j];
        const int64_t gain = first <= second ? first : -second;
        const bool ties =
            games == 1 ? would_tie(first, second, gain) : ties_from(i, j, gain, games - 1, pair);
        if (!ties) continue;
        Purses& after = states_.emplace_back(held_.begin(), held_.begin() + players_);
        after[i] += gain;
        after[j] -= gain;
        return true;
      }
    }
    return false;
  }

  bool ties_from(size_t i, size_t j, int64_t gain, int games, unsigned pair) {
    held_[i] += gain;
    held_[j] -= gain;
    const bool ties = ties_after(games, pair);
    held_[i] -= gain;
    held_[j] += gain;
    return ties;
  }

  // A new holding equals an old one of the same two players only if they swap, which ties nothing.
  bool would_tie(int64_t first, int64_t second, int64_t gain) const {
    int matches = 0;
    for (size_t k = 0; k < players_; ++k) {
      matches += (held_[k] == first + gain ? 1 : 0) + (held_[k] == second - gain ? 1 : 0);
    }
    return first + gain == second - gain || (matches > 0 && first + gain != second);
  }

  size_t players_;
  std::array<int64_t, most_players> held_{};
  int64_t tries_left_;
  std::vector<Purses> states_;  // last first
};

// Every payment is a multiple of m - 1 times the holdings' common factor. So only a player who
// holds such a multiple can ever reach 0.
bool remainders_forbid_clearing(const Purses& start, int64_t multiplier) {
  int64_t common = 0;
  for (const int64_t amount : start) common = std::gcd(common, amount);
  return std::ranges::none_of(start,
                              [&](int64_t held) { return held / common % (multiplier - 1) == 0; });
}

}  // namespace

Solution shortest_doubling_solution(const Purses& start, int64_t most_tries) {
  Solution solution = shortest_solution(start, 2, 1);
  if (solution.verdict == Solution::found) return solution;

  solution = Deepening(start, most_tries).solution_to_a_tie();
  if (solution.verdict != Solution::found) return solution;
  solution.states.insert(solution.states.begin(), start);
  solution.states.push_back(shortest_solution(solution.states.back(), 2, 1).states.back());
  ++solution.games;
  return solution;
}

Solution solve_start(const Purses& start, int64_t multiplier, SolveLimits limits) {
  if (remainders_forbid_clearing(start, multiplier)) return {Solution::impossible};
  if (start.size() == 2) {
    // Each game of a way divides total / gcd by 2 or more, so a longer play clears nobody.
    constexpr int64_t most_games = 63;
    const Solution solution = shortest_solution(start, multiplier, most_games);
    return solution.verdict == Solution::found ? solution : Solution{Solution::impossible};
  }
  if (multiplier == 2) return shortest_doubling_solution(start, limits.tries);
  return shortest_solution(start, multiplier, limits.states);
}

}  // namespace parlour::cribbage
