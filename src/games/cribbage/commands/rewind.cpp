#include <fmt/format.h>

#include "core/errors.hpp"
#include "core/spelling.hpp"
#include "games/cribbage/commands/holdings.hpp"
#include "games/cribbage/parameters.hpp"

namespace parlour::cribbage {
namespace {

std::string read_winners(const Arguments& arguments) {
  const std::string typed = arguments.text("--winners");
  if (typed.empty() || typed.find_first_not_of("ABab") != std::string::npos) {
    throw BadInput(fmt::format("--winners: \"{}\" must be an A or a B for each game, such as AB",
                               shown(typed)));
  }
  std::string winners;
  for (const char letter : typed) winners += letter == 'A' || letter == 'a' ? 'A' : 'B';
  return winners;
}

ExitStatus find_start(const Arguments& arguments) {
  const Holdings finish = read_holdings(arguments);
  const Fraction multiplier = arguments.read<Fraction>("--multiplier", multiplier_parameter());
  if (!multiplier.is_whole()) {
    throw BadInput(fmt::format(
        "--multiplier: {} is not whole, and rewind does not undo rounding; give a whole multiplier",
        multiplier.text()));
  }
  const std::vector<Holdings> states =
      rewind(finish, read_winners(arguments), multiplier.numerator);
  const auto& [a, b] = states.front();
  if (arguments.has("--json")) {
    print_json({{"a", json_integer(a)}, {"b", json_integer(b)}, {"states", json_states(states)}});
  } else {
    fmt::print("{}\nA started with {} and B with {}.\n", games_table(states), a.get_str(),
               b.get_str());
  }
  return done;
}

}  // namespace

Command rewind_command() {
  return {"cribbage",
          "rewind",
          "Find the start from the final holdings and each game's winner",
          {{"A", Option::required, "", "What A holds at the finish"},
           {"B", Option::required, "", "What B holds at the finish"},
           {"--winners", Option::required, "LETTERS",
            "A or B for each game, in playing order; the richer player may win too"},
           {"--multiplier", Option::optional, "M",
            "The whole number that the winner's holding is multiplied by (default 2)"},
           {"--json", Option::flag, "", "As JSON"}},
          {"parlour cribbage rewind 180 180 --winners AB",
           "parlour cribbage rewind 0 81 --winners ABAB --multiplier 3 --json"},
          find_start};
}

}  // namespace parlour::cribbage
