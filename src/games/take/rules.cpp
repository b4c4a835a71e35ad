#include "games/take/rules.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace parlour::take {
namespace {

// Replaces `options` by the values of the piles that one move can leave.
template <class Number>
void list_options(const Moves& moves, const std::vector<Number>& values, int64_t pile,
                  std::vector<Number>& options) {
  options.clear();
  for (const int64_t move : moves) {
    if (move <= pile) options.push_back(values[pile - move]);
  }
}

}  // namespace

std::vector<int32_t> literal_values(const Moves& moves, Sequence sequence, int64_t piles) {
  std::vector<int32_t> values(piles);
  std::vector<int32_t> options;
  const auto can_reach = [&](int32_t value) {
    return std::ranges::find(options, value) != options.end();
  };
  for (int64_t pile = 0; pile < piles; ++pile) {
    list_options(moves, values, pile, options);
    if (sequence == Sequence::grundy) {
      while (can_reach(values[pile])) ++values[pile];
    } else if (options.empty()) {
      values[pile] = sequence == Sequence::misere_wins ? 1 : 0;
    } else {
      values[pile] = can_reach(0) ? 1 : 0;
    }
  }
  return values;
}

int64_t literal_winning_move(const Moves& moves, const std::vector<int32_t>& wins, int64_t pile) {
  for (const int64_t move : moves) {
    if (move <= pile && wins[pile - move] == 0) return move;
  }
  return 0;
}

Periodicity literal_periodicity(const Moves& moves, Sequence sequence, int64_t max_piles) {
  // A value follows from the `window` values before it, so if those recur, so does all that
  // follows.
  const int64_t window = moves.back();
  for (int64_t last = std::min(window, max_piles);; last = std::min(2 * last, max_piles)) {
    const std::vector<int32_t> values = literal_values(moves, sequence, last + window);
    for (int64_t period = 1; period <= last; ++period) {
      if (!std::equal(values.begin() + last, values.end(), values.begin() + (last - period))) {
        continue;
      }
      int64_t preperiod = last - period;
      while (preperiod > 0 && values[preperiod - 1] == values[preperiod - 1 + period]) --preperiod;
      return {preperiod, period};
    }
    if (last == max_piles) return {};
  }
}

std::vector<double> literal_win_chances(const Moves& moves, Convention convention,
                                        RandomMoves random, int64_t piles) {
  // loses[player][pile] is the chance that the player loses, being the one to move.
  std::array<std::vector<double>, 2> loses;
  std::vector<double> first_wins;
  std::vector<double> options;
  for (int64_t pile = 0; pile < piles; ++pile) {
    for (const int player : {0, 1}) {
      list_options(moves, loses[1 - player], pile, options);
      double wins = convention == Convention::misere ? 1 : 0;
      if (!options.empty()) {
        const double rate = player == 0 ? random.first : random.second;
        const double sum = std::accumulate(options.begin(), options.end(), 0.0);
        wins = rate * sum / static_cast<double>(options.size()) +
               (1 - rate) * std::ranges::max(options);
      }
      loses[player].push_back(1 - wins);
      if (player == 0) first_wins.push_back(wins);
    }
  }
  return first_wins;
}

int64_t literal_reach(const Moves& moves) { return 20'000'000 / (std::ssize(moves) + 4); }

}  // namespace parlour::take
