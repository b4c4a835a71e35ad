#pragma once

#include "games/jenga/parameters.hpp"

namespace parlour::jenga {

// One point of jenga.exact.
struct ExactPoint {
  static ExactPoint of(const Sweep& sweep, int64_t point) {
    return {starting_rows_at(sweep, point), sweep.at(keys::policy, point),
            sweep.at(keys::side_chance, point)};
  }

  double side() const { return side_chance.to_double(); }
  // Not 1 - side(), which loses its digits when a side is nearly certain.
  double centre() const {
    return Fraction{side_chance.denominator - side_chance.numerator, side_chance.denominator}
        .to_double();
  }
  double full_weight() const { return full_row_weight(policy, side()); }

  int64_t rows;  // playable at the start
  Policy policy;
  Fraction side_chance;
};

// Smaller chances are dropped, since arithmetic near underflow is very slow on some processors.
inline constexpr double negligible_chance = 1e-280;

}  // namespace parlour::jenga
