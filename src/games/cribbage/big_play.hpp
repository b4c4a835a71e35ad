// One start of any size, forwards and backwards.
#pragma once

#include <gmpxx.h>

#include <optional>
#include <string_view>
#include <vector>

#include "games/cribbage/rules.hpp"

namespace parlour::cribbage {

struct Holdings {
  mpz_class a;
  mpz_class b;

  mpz_class total() const { return a + b; }
  // total / gcd(a, b), unless both are 0.
  mpz_class reduced_total() const { return total() / gcd(a, b); }
  bool operator==(const Holdings&) const = default;
};

struct BigFate {
  Outcome outcome = Outcome::cleared;
  int64_t games = 0;
  std::optional<mpz_class> period;  // as Fate::period; empty if it is out of reach
};

// Doubling is decided by its theorem, and so whatever `max_games`.
BigFate fate_of(const Holdings& start, const Stakes& stakes, int64_t max_games);

// At most `most` pairs: from the start to the cleared pair, the pair before the bust game, the
// first repeated pair, or the pair at which the limit was reached.
std::vector<Holdings> states_of(const Holdings& start, const Stakes& stakes, const BigFate& fate,
                                int64_t most);

// The pairs from the start to `finish`. `winners` has an A or a B for each game, in playing order,
// and the richer player may win. Throws BadInput, naming the game, if no start fits.
std::vector<Holdings> rewind(const Holdings& finish, std::string_view winners, int64_t multiplier);

}  // namespace parlour::cribbage
