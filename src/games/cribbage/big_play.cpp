#include "games/cribbage/big_play.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/errors.hpp"
#include "core/spelling.hpp"
#include "games/cribbage/big_order.hpp"

namespace parlour::cribbage {

BigFate fate_of(const Holdings& start, const Stakes& stakes, int64_t max_games) {
  if (stakes.multiplier != Fraction{2} || start.a == 0 || start.b == 0) {
    const Fate fate = play_from<mpz_class>(start.a, start.total(), stakes, max_games);
    return {fate.outcome, fate.games, fate.period};
  }
  const mpz_class reduced_total = start.reduced_total();
  const auto twos = static_cast<int64_t>(mpz_scan1(reduced_total.get_mpz_t(), 0));
  const mpz_class odd_part = reduced_total >> twos;
  if (odd_part == 1) return {Outcome::cleared, twos, 0};
  return {Outcome::cycle, twos, order_of_two(odd_part)};
}

std::vector<Holdings> states_of(const Holdings& start, const Stakes& stakes, const BigFate& fate,
                                int64_t most) {
  mpz_class last = fate.outcome == Outcome::bust ? fate.games - 1 : fate.games;
  // A period that is out of reach is longer than any list.
  if (fate.outcome == Outcome::cycle) last += fate.period.value_or(most);
  const mpz_class total = start.total();
  std::vector<Holdings> states{start};
  while (std::ssize(states) < most && std::ssize(states) <= last) {
    const mpz_class a = stakes.after_game(states.back().a, total);
    states.push_back({a, total - a});
  }
  return states;
}

std::vector<Holdings> rewind(const Holdings& finish, std::string_view winners, int64_t multiplier) {
  std::vector<Holdings> states{finish};
  for (size_t game = winners.size(); game > 0; --game) {
    Holdings before = states.back();
    const char name = winners[game - 1];
    mpz_class& winner = name == 'A' ? before.a : before.b;
    mpz_class& loser = name == 'A' ? before.b : before.a;
    if (winner == 0 || winner % multiplier != 0) {
      throw BadInput(fmt::format(
          "--winners: no whole amount fits at game {}: {} wins it and then holds {}, {}; check the "
          "final holdings and the order of the winners",
          game, name, shown(winner.get_str()),
          winner == 0 ? "but a player who has nothing plays no game"
                      : fmt::format("which is not {} times a whole number", multiplier)));
    }
    loser += winner - winner / multiplier;
    winner /= multiplier;
    states.push_back(std::move(before));
  }
  std::ranges::reverse(states);
  return states;
}

}  // namespace parlour::cribbage
