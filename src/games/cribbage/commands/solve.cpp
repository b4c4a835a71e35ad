#include <fmt/format.h>

#include "core/errors.hpp"
#include "core/number_text.hpp"
#include "core/spelling.hpp"
#include "core/text.hpp"
#include "games/cribbage/commands/holdings.hpp"
#include "games/cribbage/pouring/one_start.hpp"
#include "games/cribbage/pouring/parameters.hpp"

namespace parlour::cribbage {
namespace {

// Each takes a few seconds.
constexpr SolveLimits solve_limits{.tries = 1'000'000'000, .states = 1'000'000};

std::string player_name(size_t player) { return {static_cast<char>('A' + player)}; }

Purses read_start(const Arguments& arguments) {
  const std::vector<std::string> texts = arguments.all("HOLDING");
  if (texts.size() < 2 || texts.size() > most_players) {
    throw BadInput(
        fmt::format("HOLDING: there are 2 to {} players, not {}; give a holding for each",
                    most_players, texts.size()));
  }
  Purses start;
  mpz_class total;
  for (const std::string& text : texts) {
    const std::string player = player_name(start.size());
    const mpz_class amount = parse_big_whole(text, player);
    if (amount <= 0) {
      throw BadInput(
          fmt::format("{}: a holding of {} leaves nothing to clear; give each player 1 "
                      "or more",
                      player, shown(text)));
    }
    total += amount;
    if (total > largest_int64) {
      throw BadInput(
          fmt::format("{}: {} takes the total past the limit of 2^63 - 1; dividing all "
                      "holdings by a common factor changes no game",
                      player, shown(text)));
    }
    start.push_back(amount.get_si());
  }
  return start;
}

std::string solution_table(const Solution& solution) {
  const size_t players = solution.states.front().size();
  Table table{{"game", "winner", "loser", "paid"}, {}};
  for (size_t player = 0; player < players; ++player) table.header.push_back(player_name(player));
  for (size_t game = 0; game < solution.states.size(); ++game) {
    std::vector<std::string> row{game == 0 ? "start" : std::to_string(game), "", "", ""};
    for (size_t player = 0; player < players; ++player) {
      const int64_t held = solution.states[game][player];
      const int64_t gain = game == 0 ? 0 : held - solution.states[game - 1][player];
      if (gain != 0) row[gain > 0 ? 1 : 2] = player_name(player);
      if (gain > 0) row[3] = std::to_string(gain);
      row.push_back(std::to_string(held));
    }
    table.rows.push_back(std::move(row));
  }
  return table.text();
}

Json solution_json(const Solution& solution) {
  Json states = Json::array();
  for (const Purses& state : solution.states) {
    Json& holdings = states.emplace_back(Json::array());
    for (const int64_t amount : state) holdings.push_back(json_integer(amount));
  }
  return {{"games", solution.verdict == Solution::found ? Json(solution.games) : Json()},
          {"states", states}};
}

ExitStatus clear_someone(const Arguments& arguments) {
  const Purses start = read_start(arguments);
  const auto multiplier = arguments.read<int64_t>("--multiplier", pouring_multiplier_parameter());
  const Solution solution = solve_start(start, multiplier, solve_limits);
  if (solution.verdict == Solution::past_limit) {
    throw BadInput(fmt::format(
        "HOLDING: nobody can be cleared in {} games or fewer, and longer ways are past the "
        "search's limit of {}; use smaller holdings",
        solution.games,
        multiplier == 2 ? with_commas(solve_limits.tries) + " games tried"
                        : with_commas(solve_limits.states) + " states"));
  }
  if (arguments.has("--json")) {
    print_json(solution_json(solution));
  } else if (solution.verdict == Solution::impossible) {
    fmt::print("Nobody can be cleared, however the games are chosen.\n");
  } else {
    fmt::print("{}\nSomeone is cleared in {} {}, and no way is shorter.\n",
               solution_table(solution), solution.games, solution.games == 1 ? "game" : "games");
  }
  return done;
}

}  // namespace

Command solve_command() {
  return {
      "cribbage",
      "solve",
      "Find a shortest way for several players to clear one of them",
      {{"HOLDING", Option::at_least_one, "",
        "What each of 2 to 8 players holds. The search stops after 1e9 games tried, or 1e6 "
        "states if the multiplier is above 2"},
       {"--multiplier", Option::optional, "M",
        "The whole number that the winner's holding is multiplied by (default 2)"},
       {"--json", Option::flag, "", "As JSON"}},
      {"parlour cribbage solve 5 9 13", "parlour cribbage solve 2 5 9 11 --multiplier 3 --json"},
      clear_someone};
}

}  // namespace parlour::cribbage
