#include "games/take/parameters.hpp"

#include <charconv>

namespace parlour::take {

Parameter finite_moves_parameter(std::string default_value) {
  return declare(keys::moves, {.help = "the numbers of counters that a player may take",
                               .default_value = std::move(default_value),
                               .least = {1},
                               .most = {largest_listed_move},
                               .most_members = most_moves});
}

// Empty if the text is no rising list of moves.
Moves stored_moves(std::string_view text) {
  Moves moves;
  const char* const end = text.data() + text.size();
  for (const char* at = text.data(); at != end;) {
    int64_t move = 0;
    at = std::from_chars(at + (moves.empty() ? 0 : 1), end, move).ptr;
    if (move <= (moves.empty() ? 0 : moves.back())) return {};
    moves.push_back(move);
  }
  return moves;
}

Parameter any_moves_parameter() {
  Parameter moves = finite_moves_parameter("[1, 2]");
  moves.words = named_sets();
  return moves;
}

Parameter convention_parameter() {
  return declare(keys::convention,
                 {.help = "whether the player who cannot move loses (normal) or wins (misere)",
                  .default_value = "\"normal\""});
}

Parameter sequence_parameter() {
  return declare(
      keys::sequence,
      {.help = "what repeats: who wins under normal or misere play, or the Grundy values",
       .default_value = "\"wins\""});
}

Parameter pile_parameter() {
  return declare(keys::pile, {.help = "counters at the start", .is_summed_over = true});
}

Parameter max_piles_parameter(std::string help) {
  return declare(keys::max_piles, {.help = std::move(help),
                                   .default_value = "1e9",
                                   .least = {1},
                                   .most = {1'000'000'000'000'000'000}});
}

}  // namespace parlour::take
