#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/text.hpp"
#include "games/take/commands/game.hpp"
#include "games/take/fairness/win_chances.hpp"
#include "games/take/search/period_search.hpp"
#include "games/take/strategy.hpp"
#include "study/json.hpp"

namespace parlour::take {
namespace {

constexpr int64_t most_json_moves = 1000;
constexpr int64_t most_table_moves = 40;
// Piles times moves: a few seconds' work, beyond which a side result is left out.
constexpr double most_side_steps = 5e9;

Periodicity periodicity_of(const TakeGame& game) {
  const auto* moves = std::get_if<Moves>(&game.set);
  if (moves == nullptr) return {};
  return search_period(*moves, wins_under(game.convention),
                       std::min(game.max_piles, most_table_piles), never_stop);
}

std::optional<int64_t> grundy_of(const TakeGame& game) {
  std::optional<TableShape> shape =
      shape_table(game.set, Sequence::grundy, game.pile, game.max_piles, never_stop);
  if (!shape) return std::nullopt;
  const double steps = static_cast<double>(shape->size) * static_cast<double>(shape->moves.size());
  if (game.set == Value("squares") && steps > most_side_steps) return std::nullopt;
  return GrundyTable(std::move(*shape), never_stop).at(game.pile);
}

Json solution_json(const TakeGame& game, const WinsTable& wins, Periodicity repeats) {
  return {{"first_player_wins", wins.at(game.pile) != 0},
          {"winning_moves", winning_moves(wins, game.pile)},
          {"grundy", or_null(grundy_of(game))},
          {"preperiod", repeats.decided() ? Json(repeats.preperiod) : Json()},
          {"period", repeats.decided() ? Json(repeats.period) : Json()},
          {"line", perfect_line(wins, game.pile, most_json_moves)}};
}

std::string verdict_text(const TakeGame& game, const WinsTable& wins) {
  const bool first_wins = wins.at(game.pile) != 0;
  if (perfect_move(wins, game.pile) == 0) {
    return fmt::format("The {} player wins, because the first has no move.",
                       first_wins ? "first" : "second");
  }
  if (!first_wins) return "The second player wins, whatever the first takes.";
  return fmt::format("The first player wins, by taking {}.",
                     choice_text(winning_moves(wins, game.pile)));
}

std::string strategy_lines(const TakeGame& game, const WinsTable& wins, Periodicity repeats) {
  if (const std::string rule = strategy_text(wins, repeats); !rule.empty()) {
    return fmt::format("Strategy: {}.\n", rule);
  }
  const int64_t end =
      std::max(std::min(game.pile, wins.shape().size - 1) + 1, repeats.preperiod + repeats.period);
  const std::vector<int64_t> losing = losing_piles(wins, {0, end}, 16);
  std::string lines = "Strategy: leave a losing pile.";
  if (!losing.empty()) lines += fmt::format(" They begin {}.", fmt::join(losing, ", "));
  if (repeats.decided()) {
    return fmt::format("{}\nFrom pile {} on, they repeat every {}.\n", lines,
                       with_commas(repeats.preperiod), counters_text(repeats.period));
  }
  if (std::holds_alternative<std::string>(game.set)) return lines + "\n";
  return fmt::format("{}\nThey do not repeat within --max-piles ({}).\n", lines,
                     with_commas(game.max_piles));
}

std::string fairness_lines(const TakeGame& game, const WinsTable& wins) {
  std::string lines =
      fmt::format("The game is not fair: with perfect play the {} player wins every time.\n",
                  wins.at(game.pile) != 0 ? "first" : "second");
  const Moves& moves = wins.shape().moves;
  // A step with chances takes far longer than one with whole numbers.
  if (static_cast<double>(game.pile) * static_cast<double>(moves.size() + 10) <
      most_side_steps / 50) {
    const double chance = WinChances(moves, game.convention, {1, 1}).at(game.pile);
    lines +=
        fmt::format("If both move at random, the first wins {:.4g}% of games.\n", 100 * chance);
  }
  return lines;
}

void print_game(const TakeGame& game, const WinsTable& wins) {
  const std::vector<int64_t> line = perfect_line(wins, game.pile, most_table_moves + 1);
  if (line.empty()) return;
  Table table{{"turn", "player", "pile", "takes", "leaves"}, {}};
  int64_t pile = game.pile;
  for (int64_t turn = 0; turn < std::min(std::ssize(line), most_table_moves); ++turn) {
    table.rows.push_back({std::to_string(turn + 1), turn % 2 == 0 ? "first" : "second",
                          with_commas(pile), with_commas(line[turn]),
                          with_commas(pile - line[turn])});
    pile -= line[turn];
  }
  fmt::print("\nA perfect game:\n{}", table.text());
  if (std::ssize(line) > most_table_moves) {
    fmt::print("  ... (--json lists the first {} moves)\n", with_commas(most_json_moves));
  }
}

ExitStatus solve(const Arguments& arguments) {
  const TakeGame game(arguments);
  const Periodicity repeats = periodicity_of(game);
  const WinsTable wins =
      game.wins_up_to(std::max(game.pile, repeats.preperiod + repeats.period), repeats);
  if (arguments.has("--json")) {
    print_json(solution_json(game, wins, repeats));
    return done;
  }
  fmt::print("{}\n\n{}\n{}{}", game.rules_text(), verdict_text(game, wins),
             strategy_lines(game, wins, repeats), fairness_lines(game, wins));
  print_game(game, wins);
  return done;
}

}  // namespace

Command solve_command() {
  return {"take",
          "solve",
          "Say who wins a subtraction game and how, and show a perfect game",
          take_game_options({"--json", Option::flag, "", "As JSON"}),
          {"parlour take solve 5", "parlour take solve 21 --moves 1,2,3 --misere",
           "parlour take solve 10^18 --moves 2,5,7 --json"},
          solve};
}

}  // namespace parlour::take
