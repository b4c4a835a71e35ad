#include "games/take/commands/game.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "games/take/parameters.hpp"
#include "games/take/strategy.hpp"

namespace parlour::take {
namespace {

std::vector<int64_t> heaps_in(const Arguments& arguments) {
  std::vector<int64_t> heaps;
  for (const std::string& text : arguments.all("PILE")) {
    heaps.push_back(typed<int64_t>(parse_value(text, pile_parameter(), "PILE")));
  }
  return heaps;
}

std::string heaps_text(const std::vector<int64_t>& heaps) {
  if (heaps.size() == 1) return fmt::format("The pile has {}.", counters_text(heaps[0]));
  return fmt::format("There are {} heaps, and a move uses one.", with_commas(std::ssize(heaps)));
}

}  // namespace

TakeGame::TakeGame(const Arguments& arguments)
    : heaps(heaps_in(arguments)),
      pile(std::ranges::max(heaps)),
      set(arguments.read<Value>("--moves", any_moves_parameter())),
      convention(arguments.has("--misere") ? Convention::misere : Convention::normal),
      max_piles(arguments.read<int64_t>("--max-piles", max_piles_parameter(""))) {}

WinsTable TakeGame::wins_up_to(int64_t greatest_pile, std::optional<Periodicity> known) const {
  const Sequence sequence = wins_under(convention);
  std::optional<TableShape> shape =
      shape_table(set, sequence, greatest_pile, max_piles, never_stop, known);
  if (!shape) refuse_pile(sequence, greatest_pile);
  return {std::move(*shape), never_stop};
}

void TakeGame::refuse_pile(Sequence sequence, int64_t greatest_pile) const {
  throw BadInput("PILE: " +
                 out_of_reach_cause(set, sequence, greatest_pile, max_piles, "--max-piles"));
}

std::string TakeGame::rules_text() const {
  const auto* moves = std::get_if<Moves>(&set);
  return fmt::format("{} A move takes {}, and the player who cannot move {}.", heaps_text(heaps),
                     moves != nullptr ? choice_text(*moves)
                                      : fmt::format("any number in the set \"{}\"", text_of(set)),
                     convention == Convention::normal ? "loses" : "wins");
}

std::vector<Option> take_game_options(const Option& pile, const Option& last) {
  return {pile,
          {"--moves", Option::optional, "1,2",
           "What a player may take (default 1,2), or squares, primes, fibonacci, factorials, "
           "cubes or triangular"},
          {"--misere", Option::flag, "", "The player who cannot move wins"},
          {"--max-piles", Option::optional, "N",
           "How far to go without a period, and to look for one (default 1e9)"},
          last};
}

std::string counters_text(int64_t count) {
  return with_commas(count) + (count == 1 ? " counter" : " counters");
}

}  // namespace parlour::take
