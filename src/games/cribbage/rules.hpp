// The literal rules. A holds a and B holds b. The poorer player wins each game (A on a tie), and
// the loser pays to bring the winner's holding to `multiplier` times what it was.
#pragma once

#include <array>
#include <string_view>

#include "core/fraction.hpp"

namespace parlour::cribbage {

// Sweeps stop here, so that a total fits 63 bits.
inline constexpr int64_t largest_amount = (int64_t{1} << 62) - 1;
inline constexpr int64_t unlimited_games = largest_int64 / 3;

enum class Rounding : int8_t { down, up, nearest };

// The numbers are the codes in result files.
enum class Outcome : int8_t {
  cleared = 1,  // someone has exactly nothing
  bust,         // the loser cannot pay in full
  cycle,        // the ordered pair (a, b) comes round again
  undecided,    // games + period would exceed the limit
};
inline constexpr std::array<std::string_view, 4> outcome_names{"cleared", "bust", "cycle",
                                                               "undecided"};
constexpr size_t index_of(Outcome outcome) { return static_cast<size_t>(outcome) - 1; }
constexpr std::string_view name_of(Outcome outcome) { return outcome_names[index_of(outcome)]; }

struct Stakes {
  Fraction multiplier{2};  // above 1
  Rounding rounding = Rounding::down;

  // Adding this before a division that rounds down gives the rounding that is wanted.
  constexpr int64_t rounding_offset() const {
    if (rounding == Rounding::up) return multiplier.denominator - 1;
    return rounding == Rounding::nearest ? multiplier.denominator / 2 : 0;
  }

  // The winner's holding after a game. Amount is int128_t, or mpz_class for any size.
  template <class Amount>
  Amount grown(const Amount& holding) const {
    if (multiplier.is_whole()) return holding * multiplier.numerator;
    return (holding * multiplier.numerator + rounding_offset()) / multiplier.denominator;
  }

  // A's holding after one game: 0 or `total` if the loser is cleared, and beyond them if bust.
  template <class Amount>
  Amount after_game(const Amount& a, const Amount& total) const {
    const Amount b = total - a;
    if (a <= b) return grown(a);
    return total - grown(b);
  }
};

struct Fate {
  Outcome outcome = Outcome::cleared;
  int64_t games = 0;   // played to the end, or before the cycle begins; the limit if undecided
  int64_t period = 0;  // 0 if play ends; -1 if undecided

  static constexpr Fate undecided(int64_t max_games) { return {Outcome::undecided, max_games, -1}; }
  constexpr Fate limited_to(int64_t max_games) const {
    return games + period > max_games ? undecided(max_games) : *this;
  }
  bool operator==(const Fate&) const = default;
};

// Plays game after game. Brent's method finds a cycle: a mark stays behind at each power of two,
// and play meets it within 3 * (games + period) games.
template <class Amount>
Fate play_from(const Amount& start, const Amount& total, const Stakes& stakes, int64_t max_games) {
  if (start == 0 || start == total) return {Outcome::cleared, 0, 0};
  Amount a = start;
  Amount mark = start;
  int64_t period = 0;
  for (int64_t games = 1;; ++games) {
    if (games > 3 * max_games) return Fate::undecided(max_games);
    a = stakes.after_game(a, total);
    ++period;
    if (a == 0 || a == total) return Fate{Outcome::cleared, games, 0}.limited_to(max_games);
    if (a < 0 || a > total) return Fate{Outcome::bust, games, 0}.limited_to(max_games);
    if (a == mark) break;
    if (2 * period > games) {
      mark = a;
      period = 0;
    }
  }

  // Two plays that are one period apart meet where the cycle begins.
  Amount ahead = start;
  for (int64_t game = 0; game < period; ++game) ahead = stakes.after_game(ahead, total);
  int64_t games = 0;
  for (a = start; a != ahead; ++games) {
    a = stakes.after_game(a, total);
    ahead = stakes.after_game(ahead, total);
  }
  return Fate{Outcome::cycle, games, period}.limited_to(max_games);
}

// For a, b >= 0 with a + b < 2^63. The limit holds for whole multipliers too.
inline Fate play(int64_t a, int64_t b, const Stakes& stakes, int64_t max_games = unlimited_games) {
  return play_from<int128_t>(a, int128_t{a} + b, stakes, max_games);
}

}  // namespace parlour::cribbage
