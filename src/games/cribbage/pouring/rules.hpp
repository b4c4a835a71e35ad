// The literal rules for any number of players. For each game they choose two of them. With holdings
// a <= b, a becomes m * a and b pays for it, which is allowed only if b can. They aim to leave
// someone with exactly nothing, in as few games as possible.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/integers.hpp"

namespace parlour::cribbage {

inline constexpr int most_players = 8;

// What each player holds. The sum is below 2^63.
using Purses = std::vector<int64_t>;

// "5,9,13"
std::string amounts_text(const Purses& amounts);
// The reverse, as far as the text holds numbers.
Purses amounts_in(const std::string& text);

// The holdings after each game that is allowed, in the players' order. The earlier player wins a
// tie.
std::vector<Purses> after_each_game(const Purses& amounts, int64_t multiplier);

bool someone_is_cleared(const Purses& amounts);

// What a search from one start found.
struct Solution {
  enum Verdict { found, impossible, past_limit };

  Verdict verdict = found;
  int64_t games = 0;           // of the solution; if past the limit, the most that are ruled out
  std::vector<Purses> states;  // from the start to the first 0
};

// Tries every game from every state, breadth first, until it has seen more than `most_states`.
Solution shortest_solution(const Purses& start, int64_t multiplier, int64_t most_states);

}  // namespace parlour::cribbage
