#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "games/take/commands/game.hpp"
#include "games/take/fairness/win_chances.hpp"
#include "games/take/heaps.hpp"
#include "games/take/search/period_search.hpp"
#include "games/take/strategy.hpp"
#include "study/json.hpp"

namespace parlour::take {
namespace {

constexpr int64_t most_json_moves = 1000;
constexpr int64_t most_table_moves = 40;
// Piles times moves: a few seconds' work, beyond which a side result is left out.
constexpr double most_side_steps = 5e9;
// A pile up to this is answered at once without a period, so the search for one is then brief.
constexpr int64_t most_piles_without_a_period = 10'000'000;
constexpr int64_t largest_move_of_a_brief_search = int64_t{1} << 21;

// Ends a search after about a tenth of a second. It counts steps and not seconds, so that every
// machine gives the same output.
class BriefSearch : public Watcher {
 public:
  struct TooLong : std::exception {};

  explicit BriefSearch(const Moves& moves) : steps_left_((1 << 26) + 512 * std::ssize(moves)) {}

  void poll(double /*share_done*/) override {
    steps_left_ -= Pacer::usual_stride;
    if (steps_left_ < 0) throw TooLong();
  }

 private:
  int64_t steps_left_;
};

// Empty if the search was to be brief, and ended before it knew.
std::optional<Periodicity> periodicity_of(const TakeGame& game, bool briefly) {
  const auto* moves = std::get_if<Moves>(&game.set);
  if (moves == nullptr) return Periodicity{};
  if (briefly && moves->back() > largest_move_of_a_brief_search) return std::nullopt;
  BriefSearch brief(*moves);
  try {
    return search_period(*moves, wins_under(game.convention),
                         std::min(game.max_piles, greatest_table_pile),
                         briefly ? Poll(brief) : never_stop);
  } catch (const BriefSearch::TooLong&) {
    return std::nullopt;
  }
}

// Each value tries every legal move, and these sets have ever more of them.
bool takes_too_long(const TableShape& grundy_shape) {
  const double steps =
      static_cast<double>(grundy_shape.size) * static_cast<double>(grundy_shape.moves.size());
  return grundy_shape.kind == SetKind::polynomial && steps > most_side_steps;
}

std::optional<TableShape> grundy_shape_of(const TakeGame& game) {
  return shape_table(game.set, Sequence::grundy, game.pile, game.max_piles, never_stop);
}

std::optional<int64_t> grundy_of(const TakeGame& game) {
  std::optional<TableShape> shape = grundy_shape_of(game);
  if (!shape || takes_too_long(*shape)) return std::nullopt;
  return GrundyTable(std::move(*shape), never_stop).at(game.pile);
}

// How far the table must go for the strategy. Of any largest move + 1 piles in a row, one loses.
int64_t strategy_reach(const TakeGame& game, Periodicity repeats) {
  if (!repeats.decided()) return 0;
  const int64_t span = std::get<Moves>(game.set).back() + 1;
  return std::min(repeats.preperiod + repeats.period, (most_losing_piles_in_a_strategy + 2) * span);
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

std::string strategy_lines(const TakeGame& game, const WinsTable& wins,
                           std::optional<Periodicity> found) {
  const Periodicity repeats = found.value_or(Periodicity{});
  if (const std::string rule = strategy_text(wins, repeats); !rule.empty()) {
    return fmt::format("Strategy: {}.\n", rule);
  }
  const int64_t end =
      std::max(std::min(game.pile, wins.shape.size - 1) + 1, strategy_reach(game, repeats));
  const std::vector<int64_t> losing = losing_piles(wins, {0, end}, 16);
  std::string lines = "Strategy: leave a losing pile.";
  if (!losing.empty()) lines += fmt::format(" They begin {}.", fmt::join(losing, ", "));
  if (repeats.decided()) {
    return fmt::format("{}\nFrom pile {} on, they repeat every {}.\n", lines,
                       with_commas(repeats.preperiod), counters_text(repeats.period));
  }
  if (std::holds_alternative<std::string>(game.set)) return lines + "\n";
  if (!found) {
    return lines + "\nTheir period is not quick to find; give --max-piles to search for it.\n";
  }
  return fmt::format("{}\nThey do not repeat within --max-piles ({}).\n", lines,
                     with_commas(game.max_piles));
}

std::string fairness_lines(const TakeGame& game, const WinsTable& wins) {
  std::string lines =
      fmt::format("The game is not fair: with perfect play the {} player wins every time.\n",
                  wins.at(game.pile) != 0 ? "first" : "second");
  const Moves& moves = wins.shape.moves;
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

void print_heaps(const TakeGame& game, const GrundyTable& grundy, const HeapsSolution& solution) {
  std::vector<Moves> winning(game.heaps.size());
  for (const auto [heap, move] : solution.winning_moves) winning[heap].push_back(move);
  Table table{{"heap", "counters", "grundy", "wins by taking"}, {}};
  for (size_t heap = 0; heap < game.heaps.size(); ++heap) {
    table.rows.push_back({std::to_string(heap), with_commas(game.heaps[heap]),
                          with_commas(grundy.at(game.heaps[heap])),
                          winning[heap].empty() ? "-" : choice_text(winning[heap])});
  }
  std::string verdict = "The second player wins, whatever the first takes.";
  if (!solution.winning_moves.empty()) {
    const auto [heap, move] = solution.winning_moves[0];
    verdict =
        fmt::format("The first player wins, by taking {} from heap {}.", with_commas(move), heap);
  }
  fmt::print("{}\n\n{}\nStrategy: leave Grundy values whose exclusive or is 0. It is now {}.\n\n{}",
             game.rules_text(), verdict, solution.grundy, table.text());
}

void solve_several(const TakeGame& game, bool as_json) {
  if (game.convention == Convention::misere) {
    throw BadInput(
        "--misere: Grundy values solve several heaps only under normal play; leave out "
        "--misere, or give one pile");
  }
  std::optional<TableShape> shape = grundy_shape_of(game);
  if (!shape) game.refuse_pile(Sequence::grundy, game.pile);
  if (takes_too_long(*shape)) {
    throw BadInput(fmt::format(
        "PILE: the Grundy values of \"{}\" up to {} take too long for this command; use smaller "
        "heaps, or get the values from the study take.piles",
        text_of(game.set), with_commas(game.pile)));
  }
  const GrundyTable grundy(std::move(*shape), never_stop);
  const HeapsSolution solution = solve_heaps(grundy, game.heaps);
  if (!as_json) return print_heaps(game, grundy, solution);
  print_json({{"first_player_wins", solution.grundy != 0},
              {"grundy", solution.grundy},
              {"winning_moves", solution.winning_moves}});
}

ExitStatus solve(const Arguments& arguments) {
  const TakeGame game(arguments);
  if (game.heaps.size() > 1) {
    solve_several(game, arguments.has("--json"));
    return done;
  }
  const bool briefly = game.pile <= most_piles_without_a_period && !arguments.has("--max-piles");
  const std::optional<Periodicity> found = periodicity_of(game, briefly);
  const Periodicity repeats = found.value_or(Periodicity{});
  const WinsTable wins =
      game.wins_up_to(std::max(game.pile, strategy_reach(game, repeats)), repeats);
  if (arguments.has("--json")) {
    print_json(solution_json(game, wins, repeats));
    return done;
  }
  fmt::print("{}\n\n{}\n{}{}", game.rules_text(), verdict_text(game, wins),
             strategy_lines(game, wins, found), fairness_lines(game, wins));
  print_game(game, wins);
  return done;
}

}  // namespace

Command solve_command() {
  return {
      "take",
      "solve",
      "Say who wins a subtraction game and how, and show a perfect game",
      take_game_options({"PILE", Option::at_least_one, "",
                         "Counters at the start, such as 5 or 10^18, or in each of several heaps"},
                        {"--json", Option::flag, "", "As JSON"}),
      {"parlour take solve 5", "parlour take solve 21 --moves 1,2,3 --misere",
       "parlour take solve 10^18 --moves 2,5,7 --json", "parlour take solve 3 4 5 --moves squares"},
      solve};
}

}  // namespace parlour::take
