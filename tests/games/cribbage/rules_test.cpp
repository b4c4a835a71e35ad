#include "games/cribbage/rules.hpp"

#include <gtest/gtest.h>

#include <map>
#include <numeric>

#include "games/cribbage/known_starts.hpp"

namespace parlour::cribbage {
namespace {

// The rules once more, remembering every pair in place of Brent's method.
Fate play_with_memory(int64_t a, int64_t b, const Stakes& stakes) {
  std::map<int64_t, int64_t> seen;
  for (int64_t games = 0;; ++games) {
    if (a < 0 || b < 0) return {Outcome::bust, games, 0};
    if (a == 0 || b == 0) return {Outcome::cleared, games, 0};
    if (!seen.emplace(a, games).second) return {Outcome::cycle, seen[a], games - seen[a]};
    int64_t& winner = a <= b ? a : b;
    int64_t& loser = a <= b ? b : a;
    const auto [numerator, denominator] = stakes.multiplier;
    const int64_t left_over = winner * numerator % denominator;
    const bool rounds_up = stakes.rounding == Rounding::up ? left_over > 0
                                                           : stakes.rounding == Rounding::nearest &&
                                                                 2 * left_over >= denominator;
    const int64_t payment = winner * numerator / denominator + (rounds_up ? 1 : 0) - winner;
    winner += payment;
    loser -= payment;
  }
}

TEST(Rules, GiveTheKnownFates) {
  for (const KnownStart& known : known_starts) {
    EXPECT_EQ(play(known.a, known.b, known.stakes), known.fate) << known.a << " " << known.b;
  }
}

TEST(Rules, AgreeWithPlayThatRemembersEveryPairAtEveryLimit) {
  for (const Fraction multiplier : {Fraction{2}, {3}, {3, 2}, {5, 2}, {4, 3}, {11, 10}, {15, 7}}) {
    for (const Rounding rounding : {Rounding::down, Rounding::up, Rounding::nearest}) {
      const Stakes stakes{multiplier, rounding};
      for (int64_t a = 0; a <= 40; ++a) {
        for (int64_t b = 0; b <= 40; ++b) {
          const Fate fate = play_with_memory(a, b, stakes);
          ASSERT_EQ(play(a, b, stakes), fate) << a << " " << b << " " << multiplier.text();
          const int64_t needed = fate.games + fate.period;
          if (needed < 2) continue;
          ASSERT_EQ(play(a, b, stakes, needed), fate);
          ASSERT_EQ(play(a, b, stakes, needed - 1), (Fate{Outcome::undecided, needed - 1, -1}));
        }
      }
    }
  }
}

}  // namespace
}  // namespace parlour::cribbage
