#include "games/cribbage/pouring/rules.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <sstream>

namespace parlour::cribbage {

std::string amounts_text(const Purses& amounts) {
  return fmt::format("{}", fmt::join(amounts, ","));
}

Purses amounts_in(const std::string& text) {
  Purses amounts;
  std::istringstream stream(text);
  for (int64_t amount = 0; stream >> amount; stream.ignore()) amounts.push_back(amount);
  return amounts;
}

std::vector<Purses> after_each_game(const Purses& amounts, int64_t multiplier) {
  std::vector<Purses> states;
  for (size_t i = 0; i < amounts.size(); ++i) {
    for (size_t j = i + 1; j < amounts.size(); ++j) {
      const size_t winner = amounts[i] <= amounts[j] ? i : j;
      const size_t loser = i + j - winner;
      const int128_t owed = int128_t{multiplier - 1} * amounts[winner];
      if (owed > amounts[loser]) continue;
      Purses& after = states.emplace_back(amounts);
      after[winner] += static_cast<int64_t>(owed);
      after[loser] -= static_cast<int64_t>(owed);
    }
  }
  return states;
}

bool someone_is_cleared(const Purses& amounts) { return std::ranges::count(amounts, 0) > 0; }

Solution shortest_solution(const Purses& start, int64_t multiplier, int64_t most_states) {
  struct Reached {
    Purses amounts;
    size_t from;
    int64_t games;
  };
  std::vector<Reached> queue;
  std::set<Purses> seen;
  const auto reach = [&](const Reached& reached) {
    Purses rising = reached.amounts;
    std::ranges::sort(rising);
    if (seen.insert(std::move(rising)).second) queue.push_back(reached);
  };

  reach({start, 0, 0});
  for (size_t at = 0; at < queue.size(); ++at) {
    const int64_t games = queue[at].games;
    if (std::ssize(queue) > most_states) return {Solution::past_limit, games};
    for (const Purses& after : after_each_game(queue[at].amounts, multiplier)) {
      reach({after, at, games + 1});
      if (!someone_is_cleared(after)) continue;
      std::vector<Purses> states{after};
      for (size_t back = at; std::ssize(states) <= games + 1; back = queue[back].from) {
        states.push_back(queue[back].amounts);
      }
      std::ranges::reverse(states);
      return {Solution::found, games + 1, states};
    }
  }
  return {Solution::impossible};
}

}  // namespace parlour::cribbage
