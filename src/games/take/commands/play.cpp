#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <iostream>

#include "core/spelling.hpp"
#include "core/text.hpp"
#include "games/take/commands/game.hpp"
#include "games/take/strategy.hpp"

namespace parlour::take {
namespace {

// Empty unless the line holds one whole number and nothing else.
std::optional<int64_t> number_in(std::string_view line) {
  line = trimmed(line);
  int64_t number = 0;
  const auto [end, error] = std::from_chars(line.data(), line.data() + line.size(), number);
  if (error != std::errc{} || end != line.data() + line.size()) return std::nullopt;
  return number;
}

// Asks until it gets a legal move. Empty at the end of input.
std::optional<int64_t> ask_for_move(const Moves& moves, int64_t pile) {
  const Moves legal(moves.begin(), std::ranges::upper_bound(moves, pile));
  for (std::string line;;) {
    fmt::print("{} left. How many do you take ({})? ", counters_text(pile), choice_text(legal));
    std::fflush(stdout);
    if (!std::getline(std::cin, line)) return std::nullopt;
    const std::optional<int64_t> move = number_in(line);
    if (move && std::ranges::binary_search(legal, *move)) return move;
    fmt::print("That is not a legal move. Type {}.\n", choice_text(legal));
  }
}

ExitStatus play(const Arguments& arguments) {
  const TakeGame game(arguments);
  const WinsTable wins = game.wins_up_to(game.pile);
  fmt::print("{}\n", game.rules_text());

  int64_t pile = game.pile;
  bool persons_turn = !arguments.has("--second");
  for (; perfect_move(wins, pile) != 0; persons_turn = !persons_turn) {
    const std::optional<int64_t> move =
        persons_turn ? ask_for_move(wins.shape.moves, pile) : perfect_move(wins, pile);
    if (!move) {
      fmt::print("\nThe input ended, so the game stops with {} left.\n", counters_text(pile));
      return done;
    }
    pile -= *move;
    fmt::print("{} {}, leaving {}.\n", persons_turn ? "You take" : "Parlour takes",
               with_commas(*move), with_commas(pile));
  }
  const bool person_wins = persons_turn == (game.convention == Convention::misere);
  fmt::print("{} cannot move. {}\n", persons_turn ? "You" : "Parlour",
             person_wins ? "You win." : "Parlour wins.");
  return done;
}

}  // namespace

Command play_command() {
  return {
      "take",
      "play",
      "Play a subtraction game at the terminal against perfect play",
      take_game_options({"PILE", Option::required, "", "Counters at the start, such as 5 or 10^18"},
                        {"--second", Option::flag, "", "Let Parlour move first"}),
      {"parlour take play 5", "parlour take play 21 --moves 1,2,3 --misere --second"},
      play};
}

}  // namespace parlour::take
