#include <fmt/format.h>

#include <algorithm>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "games/cribbage/commands/holdings.hpp"
#include "games/cribbage/parameters.hpp"

namespace parlour::cribbage {
namespace {

constexpr int64_t most_json_states = 1000;
constexpr int64_t most_table_games = 60;

Stakes read_stakes(const Arguments& arguments) {
  const Fraction multiplier = arguments.read<Fraction>("--multiplier", multiplier_parameter());
  if (!arguments.has("--rounding")) {
    if (multiplier.is_whole()) return {multiplier};
    throw BadInput("--multiplier: " + missing_rounding_cause(multiplier) +
                   "; add, for example, --rounding nearest");
  }
  return {multiplier, arguments.read<Rounding>("--rounding", rounding_parameter())};
}

int64_t read_max_games(const Arguments& arguments, const Holdings& start) {
  if (arguments.has("--max-games")) {
    return arguments.read<int64_t>("--max-games", max_games_parameter());
  }
  // A game's cost grows with the digits, so the default falls to keep the answer within seconds.
  const auto digits = static_cast<int64_t>(mpz_sizeinbase(start.total().get_mpz_t(), 2)) * 3 / 10;
  return std::min<int64_t>(1'000'000, 2'000'000'000 / (digits + 1));
}

std::string games_text(const mpz_class& games) {
  if (games == 1) return "1 game";
  return (games.fits_slong_p() ? with_commas(games.get_si()) : games.get_str()) + " games";
}

std::string outcome_text(const Holdings& start, const BigFate& fate) {
  switch (fate.outcome) {
    case Outcome::cleared:
      if (fate.games == 0) {
        return fmt::format("{} nothing, so no game is played.", start.total() == 0
                                                                    ? "Both start with"
                                                                : start.a == 0 ? "A starts with"
                                                                               : "B starts with");
      }
      return fmt::format("The loser has exactly nothing after {}.", games_text(fate.games));
    case Outcome::bust:
      return fmt::format("The loser cannot pay in full in game {}.", with_commas(fate.games));
    case Outcome::cycle:
      return fmt::format(
          "{} the same holdings come round {}.",
          fate.games == 0 ? "From the start," : "After " + games_text(fate.games) + ",",
          !fate.period ? "for ever. The period is out of reach: it needs a factoring that would "
                         "take too long"
          : *fate.period == 1 ? "every game"
                              : "every " + games_text(*fate.period));
    case Outcome::undecided: break;
  }
  return fmt::format("Play neither ends nor repeats within {}; raise --max-games to go on.",
                     games_text(fate.games));
}

// What the theorems say, and why a fraction cannot end play.
std::string reason_text(const Holdings& start, const Stakes& stakes, const BigFate& fate) {
  if (start.a == 0 || start.b == 0) return "";
  const mpz_class total = start.total();
  if (stakes.multiplier < Fraction{2} && stakes.grown<mpz_class>(total / 2) < total) {
    return fmt::format("Play cannot end: no winner's holding grows beyond {} of the {} in all.\n",
                       amount_text(stakes.grown<mpz_class>(total / 2)), amount_text(total));
  }
  if (!stakes.multiplier.is_whole() || fate.outcome == Outcome::undecided) return "";
  const std::string reduced_total = amount_text(start.reduced_total());
  const int64_t base = stakes.multiplier.numerator;
  if (base == 2) {
    return fate.outcome == Outcome::cleared
               ? fmt::format(
                     "Play ends because (a + b) / gcd(a, b) = {0}, and {0} is a power of two.\n",
                     reduced_total)
               : fmt::format(
                     "Play cannot end: (a + b) / gcd(a, b) = {0}, and {0} is not a power of two.\n",
                     reduced_total);
  }
  const bool is_bust = fate.outcome == Outcome::bust;
  return fmt::format(
      "{} goes bust because A's share, {}/{}, {} be written in base {} with the digits 0 and {} "
      "alone.\n",
      is_bust ? "Someone" : "Nobody", amount_text(start.a / gcd(start.a, start.b)), reduced_total,
      is_bust ? "cannot" : "can", base, base - 1);
}

void print_games(const Holdings& start, const Stakes& stakes, const BigFate& fate) {
  std::vector<Holdings> states = states_of(start, stakes, fate, most_table_games + 2);
  const bool is_cut = std::ssize(states) > most_table_games + 1;
  if (is_cut) states.pop_back();
  fmt::print("{}", games_table(states));
  if (is_cut) {
    fmt::print("  ... (--json lists the first {} pairs)\n", with_commas(most_json_states));
  } else if (fate.outcome == Outcome::bust) {
    const auto& [a, b] = states.back();
    const mpz_class& poorer = std::min(a, b);
    fmt::print("  {} wins game {} and is owed {}, but {} holds {}.\n", a <= b ? "A" : "B",
               fate.games, amount_text(stakes.grown(poorer) - poorer), a <= b ? "B" : "A",
               amount_text(std::max(a, b)));
  }
  fmt::print("\n{}: {}\n{}", name_of(fate.outcome), outcome_text(start, fate),
             reason_text(start, stakes, fate));
}

ExitStatus play_start(const Arguments& arguments) {
  const Holdings start = read_holdings(arguments);
  const Stakes stakes = read_stakes(arguments);
  const BigFate fate = fate_of(start, stakes, read_max_games(arguments, start));
  if (arguments.has("--json")) {
    print_json({{"outcome", name_of(fate.outcome)},
                {"games", fate.games},
                {"period", fate.period ? json_integer(*fate.period) : Json()},
                {"states", json_states(states_of(start, stakes, fate, most_json_states))}});
  } else {
    print_games(start, stakes, fate);
  }
  return done;
}

}  // namespace

Command play_command() {
  return {"cribbage",
          "play",
          "Play one start of any size, and say why it ends or cannot",
          {{"A", Option::required, "", "What A holds, such as 135 or 2^100+1"},
           {"B", Option::required, "", "What B holds"},
           {"--multiplier", Option::optional, "M",
            "What the winner's holding is multiplied by (default 2)"},
           {"--rounding", Option::optional, "R", "down, up or nearest; needed if M is not whole"},
           {"--max-games", Option::optional, "N",
            "Give up after this many (default 1e6, or fewer beyond 2,000 digits); doubling is "
            "always decided"},
           {"--json", Option::flag, "", "As JSON"}},
          {"parlour cribbage play 135 225", "parlour cribbage play 34676 16493 --multiplier 3",
           "parlour cribbage play 10 27 --multiplier 5/2 --rounding nearest --json"},
          play_start};
}

}  // namespace parlour::cribbage
