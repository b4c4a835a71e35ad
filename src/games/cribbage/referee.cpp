#include "games/cribbage/referee.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "games/cribbage/order.hpp"

namespace parlour::cribbage {

std::optional<Fate> referee_fate(int64_t a, int64_t b, const Stakes& stakes, int64_t max_games) {
  constexpr int64_t affordable_games = 2'000'000;
  if (!stakes.multiplier.is_whole() && max_games <= affordable_games) {
    return play(a, b, stakes, max_games);
  }
  const Fate fate = play(a, b, stakes, affordable_games);
  if (fate.outcome != Outcome::undecided) return fate;
  if (stakes.multiplier != Fraction{2}) return std::nullopt;

  int64_t reduced_total = (a + b) / std::gcd(a, b);
  int64_t games = 0;
  for (; reduced_total % 2 == 0; reduced_total /= 2) ++games;
  return Fate{Outcome::cycle, games, order_of_two(reduced_total)};
}

void expect_same_real(std::string_view dataset, std::string_view item, double found,
                      double by_the_rules, Audit& audit) {
  if (found == by_the_rules || (std::isnan(found) && std::isnan(by_the_rules))) return;
  audit.report_wrong(dataset,
                     fmt::format("{} has {}, but the rules give {}", item, found, by_the_rules));
}

}  // namespace parlour::cribbage
