#include "games/take/strategy.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace parlour::take {
namespace {

constexpr int64_t most_listed = most_losing_piles_in_a_strategy / 2;

std::string remainders_text(const std::vector<int64_t>& remainders, int64_t period) {
  if (remainders.size() > 1) {
    return fmt::format("a pile whose remainder on division by {} is {}", period,
                       choice_text(remainders));
  }
  if (period == 2) return remainders[0] == 0 ? "an even number" : "an odd number";
  if (remainders[0] == 0) return fmt::format("a multiple of {}", period);
  return fmt::format("{} more than a multiple of {}", remainders[0], period);
}

}  // namespace

Moves winning_moves(const WinsTable& wins, int64_t pile) {
  Moves winning;
  for (const int64_t move : wins.shape.moves) {
    if (move <= pile && wins.at(pile - move) == 0) winning.push_back(move);
  }
  return winning;
}

int64_t perfect_move(const WinsTable& wins, int64_t pile) {
  const Moves& moves = wins.shape.moves;
  if (moves.empty() || moves[0] > pile) return 0;
  if (wins.at(pile) == 0) return moves[0];
  return *std::ranges::find_if(moves, [&](int64_t move) { return wins.at(pile - move) == 0; });
}

std::vector<int64_t> perfect_line(const WinsTable& wins, int64_t pile, int64_t most) {
  std::vector<int64_t> line;
  while (std::ssize(line) < most) {
    const int64_t move = perfect_move(wins, pile);
    if (move == 0) break;
    line.push_back(move);
    pile -= move;
  }
  return line;
}

std::string choice_text(const std::vector<int64_t>& numbers) {
  const int64_t count = std::ssize(numbers);
  std::string text;
  for (int64_t i = 0; i < std::min(count, most_listed); ++i) {
    text += fmt::format("{}{}", i == 0 ? "" : i + 1 == count ? " or " : ", ", numbers[i]);
  }
  return count > most_listed ? fmt::format("{} and so on to {}", text, numbers.back()) : text;
}

std::vector<int64_t> losing_piles(const WinsTable& wins, Range piles, int64_t most) {
  std::vector<int64_t> losing;
  for (int64_t pile = piles.begin; pile < piles.end && std::ssize(losing) < most; ++pile) {
    if (wins.at(pile) == 0) losing.push_back(pile);
  }
  return losing;
}

std::string strategy_text(const WinsTable& wins, Periodicity repeats) {
  if (!repeats.decided()) return "";
  const auto [preperiod, period] = repeats;
  const std::vector<int64_t> early = losing_piles(wins, {0, preperiod}, most_listed + 1);
  if (std::ssize(early) > most_listed) return "";
  std::vector<int64_t> remainders =
      losing_piles(wins, {preperiod, preperiod + period}, most_listed + 1);
  if (std::ssize(remainders) > most_listed) return "";
  for (int64_t& pile : remainders) pile %= period;
  std::ranges::sort(remainders);

  std::string rule = "leave " + remainders_text(remainders, period);
  if (preperiod == 0) return rule;
  rule += fmt::format(", if that is at least {}", preperiod);
  return early.empty() ? rule : fmt::format("{}; or else leave {}", rule, choice_text(early));
}

}  // namespace parlour::take
