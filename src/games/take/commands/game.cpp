#include "games/take/commands/game.hpp"

#include <fmt/format.h>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "games/take/parameters.hpp"
#include "games/take/strategy.hpp"

namespace parlour::take {

TakeGame::TakeGame(const Arguments& arguments)
    : pile(arguments.read<int64_t>("PILE", pile_parameter())),
      set(arguments.read<Value>("--moves", any_moves_parameter())),
      convention(arguments.has("--misere") ? Convention::misere : Convention::normal),
      max_piles(arguments.read<int64_t>("--max-piles", max_piles_parameter(""))) {}

WinsTable TakeGame::wins_up_to(int64_t greatest_pile, std::optional<Periodicity> known) const {
  const Sequence sequence = wins_under(convention);
  std::optional<TableShape> shape =
      shape_table(set, sequence, greatest_pile, max_piles, never_stop, known);
  if (!shape) {
    throw BadInput("PILE: " +
                   out_of_reach_cause(set, sequence, greatest_pile, max_piles, "--max-piles"));
  }
  return {std::move(*shape), never_stop};
}

std::string TakeGame::rules_text() const {
  const auto* moves = std::get_if<Moves>(&set);
  return fmt::format("The pile has {}. A move takes {}, and the player who cannot move {}.",
                     counters_text(pile),
                     moves != nullptr ? choice_text(*moves)
                                      : fmt::format("any number in the set \"{}\"", text_of(set)),
                     convention == Convention::normal ? "loses" : "wins");
}

std::vector<Option> take_game_options(const Option& last) {
  return {{"PILE", Option::required, "", "Counters at the start, such as 5 or 10^18"},
          {"--moves", Option::optional, "1,2",
           "What a player may take (default 1,2), or squares, primes, fibonacci or factorials"},
          {"--misere", Option::flag, "", "The player who cannot move wins"},
          {"--max-piles", Option::optional, "N",
           "How far to go without a period, and to look for one (default 1e9)"},
          last};
}

std::string counters_text(int64_t count) {
  return with_commas(count) + (count == 1 ? " counter" : " counters");
}

}  // namespace parlour::take
