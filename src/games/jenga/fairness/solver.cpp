// A position is f full rows, h rows with a side gone, and c blocks (0 to 2) on the unfinished top.
// Call 6f + 3h + 2c its level. Taking a side lowers the level by 1 and taking a centre by 4,
// whether or not a row is completed, so levels can be solved from 0 upwards with only the last few
// kept. A level fixes c, and then f fixes h. A tower with R starting rows is position f = R of
// level 6R, so one pass over 3R^2 positions solves every height.
#include "games/jenga/fairness/solver.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace parlour::jenga {
namespace {

// A position's rows, and the values that follow each kind of move. The first two mean nothing if
// there is no full row, and the last if there is no half row.
template <class Result>
struct Moves {
  int64_t full_rows;
  int64_t half_rows;
  Result after_side;
  Result after_centre;
  Result after_last_side;
};

template <class Result, class Evaluate>
std::vector<Result> solve(int64_t most_rows, Result with_no_move, const Evaluate& evaluate,
                          const Poll& poll) {
  // Position f is at index f + 1, so that moves which do not exist still have something to read.
  std::array<std::vector<Result>, 5> levels;
  levels.fill(std::vector<Result>(most_rows + 3));
  std::vector<Result> towers;
  for (int64_t level = 0; level <= 6 * most_rows; ++level) {
    const int64_t on_top = 2 * level % 3;
    const int64_t blocks = (level - 2 * on_top) / 3;  // 2f + h
    const int64_t new_rows = on_top == 2 ? 1 : 0;
    Result* here = levels[level % 5].data() + 1;
    const Result* one_down = levels[(level + 4) % 5].data() + 1 + new_rows;
    const Result* four_down = levels[(level + 1) % 5].data() + 1 + new_rows;
    if (blocks == 0) here[0] = with_no_move;
    for (int64_t full = 0; blocks > 0 && 2 * full <= blocks; ++full) {
      here[full] = evaluate(Moves<Result>{full, blocks - 2 * full, one_down[full - 1],
                                          four_down[full - 1], one_down[full]});
    }
    if (level % 6 == 0) towers.push_back(here[level / 6]);
    if (level % 1024 == 1023) {
      const double share = static_cast<double>(level) / static_cast<double>(6 * most_rows);
      poll(share * share);
    }
  }
  return towers;
}

// The first player's chance of winning, by whose move it is.
struct Chances {
  double first_to_move = 0;
  double second_to_move = 0;
};

// The chance with one player to move, from the chances with the other to move.
template <class Better>
double chance_before(const Moves<Chances>& moves, double Chances::*after, double rate,
                     Better better) {
  const double side = moves.after_side.*after;
  const double centre = moves.after_centre.*after;
  const double last_side = moves.after_last_side.*after;
  const auto full = static_cast<double>(moves.full_rows);
  const auto half = static_cast<double>(moves.half_rows);
  const double at_random = (full * (2 * side + centre) + half * last_side) / (3 * full + half);

  double best = moves.full_rows > 0 ? std::min(side, centre, better) : last_side;
  if (moves.half_rows > 0) best = std::min(best, last_side, better);
  return rate * at_random + (1 - rate) * best;
}

}  // namespace

std::vector<int8_t> grundy_values(int64_t most_rows, const Poll& poll) {
  const auto least_missing = [](const Moves<int8_t>& moves) {
    unsigned reached = 0;
    if (moves.full_rows > 0) reached |= 1U << moves.after_side | 1U << moves.after_centre;
    if (moves.half_rows > 0) reached |= 1U << moves.after_last_side;
    return static_cast<int8_t>(std::countr_one(reached));
  };
  return solve<int8_t>(most_rows, 0, least_missing, poll);
}

std::vector<double> first_player_win_chances(int64_t most_rows, RandomMoveRates rates,
                                             const Poll& poll) {
  const auto evaluate = [rates](const Moves<Chances>& moves) {
    return Chances{chance_before(moves, &Chances::second_to_move, rates.first, std::greater{}),
                   chance_before(moves, &Chances::first_to_move, rates.second, std::less{})};
  };
  std::vector<double> chances;
  for (const Chances& tower : solve(most_rows, Chances{0, 1}, evaluate, poll)) {
    chances.push_back(tower.first_to_move);
  }
  return chances;
}

}  // namespace parlour::jenga
