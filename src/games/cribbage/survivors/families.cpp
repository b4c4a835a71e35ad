// A start and its mirror image share one fate, so a state here is the poorer holding and the total,
// in lowest terms, and stands for two starts. Either player may have won the game before, so it has
// two predecessors: held / (m * total) for each holding `held`. One that reduces to the same total
// lies on the same cycle. Every other has at least twice the total, so the tree of ancestors soon
// passes max_total.
#include "games/cribbage/survivors/families.hpp"

#include <algorithm>
#include <numeric>

namespace parlour::cribbage {
namespace {

// Negative once the loser is bust.
int64_t poorer_after_game(const Stakes& stakes, int64_t poorer, int64_t total) {
  const auto won = stakes.grown<int128_t>(poorer);
  return won > total ? -1 : static_cast<int64_t>(std::min(won, total - won));
}

int64_t common_factor(int64_t amount, int64_t multiplier) {
  return std::gcd(amount % multiplier, multiplier);
}

}  // namespace

void Families::add_cleared() { add_ancestors(Outcome::cleared, 0, 1); }

void Families::add_cycle_if_first(int64_t a, int64_t total, int games) {
  // Games permute the states of a total that is coprime to m, so play returns or goes bust. No
  // other total has a cycle in lowest terms.
  if (common_factor(total, stakes_.multiplier.numerator) != 1) return;
  const int64_t first = std::min(a, total - a);
  int64_t poorer = first;
  int64_t least = first;
  int64_t games_to_least = 0;
  int64_t length = 0;
  do {
    poorer = poorer_after_game(stakes_, poorer, total);
    if (poorer < 0) return;
    ++length;
    if (poorer < least) {
      least = poorer;
      games_to_least = length;
    }
  } while (poorer != first);
  if ((games - 1 + games_to_least) % length != 0) return;

  add(Outcome::cycle, total, 2 * length, least);
  for (int64_t member = 0; member < length; ++member) {
    add_ancestors(Outcome::cycle, poorer, total);
    poorer = poorer_after_game(stakes_, poorer, total);
  }
}

void Families::add_ancestors(Outcome outcome, int64_t poorer, int64_t total) {
  if (total > max_total_ / 2) return;
  const int64_t m = stakes_.multiplier.numerator;
  if (common_factor(poorer, m) == 1 && common_factor(total - poorer, m) == 1) {
    // No ancestor reduces, so each generation has twice the starts and m times the total.
    for (int64_t starts = 4; total <= max_total_ / m; starts *= 2) {
      total *= m;
      add(outcome, total, starts, poorer);
    }
    return;
  }
  for (const int64_t held : {poorer, total - poorer}) {
    const int64_t common = common_factor(held, m);
    const int64_t growth = m / common;
    if (growth == 1 || total > max_total_ / growth) continue;
    add(outcome, total * growth, 2, held / common);
    add_ancestors(outcome, held / common, total * growth);
  }
}

void Families::add(Outcome outcome, int64_t total, int64_t starts, int64_t smallest) {
  SurvivorRow& row = rows_[total];
  if (outcome == Outcome::cleared) {
    row.cleared += starts;
  } else {
    row.cycle += starts;
  }
  row.smallest = std::min(row.smallest, smallest);
}

}  // namespace parlour::cribbage
