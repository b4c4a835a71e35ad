#include "games/cribbage/parameters.hpp"

#include <algorithm>

namespace parlour::cribbage {

Parameter multiplier_parameter() {
  return declare(keys::multiplier,
                 {.help = "what the winner's holding is multiplied by, at the loser's cost",
                  .default_value = "2",
                  .least = {1},
                  .above_least = true,
                  .exact_parts = true});
}

Parameter rounding_parameter() {
  return declare(
      keys::rounding,
      {.help = "how the winner's new holding is made whole (nearest takes halves up); it must "
               "be given if a multiplier is not whole",
       .default_value = "\"down\""});
}

Parameter max_games_parameter() {
  return declare(
      keys::max_games,
      {.help = "a start is undecided if its games plus its period would exceed this; whole "
               "multipliers are always decided",
       .default_value = "1e6",
       .least = {1},
       .most = {largest_int32}});
}

std::vector<Dataset> outcome_counts(const std::vector<std::string>& dimensions) {
  return {{"cleared", Type::int64, dimensions, "starts that leave the loser with exactly nothing"},
          {"bust", Type::int64, dimensions, "starts that leave the loser unable to pay in full"},
          {"cycle", Type::int64, dimensions, "starts from which play goes round for ever"},
          {"undecided", Type::int64, dimensions,
           "starts that were not decided within max_games games"}};
}

std::string missing_rounding_cause(Fraction multiplier) {
  return "the multiplier " + multiplier.text() +
         " is not whole, so the rounding decides the answer and must be given: down, up or nearest";
}

void require_rounding_for_fractions(const Sweep& sweep) {
  if (sweep.was_given("rounding")) return;
  const Axis& multipliers = sweep.axis(keys::multiplier);
  // A progression whose first two values are whole has no others.
  const int64_t to_check = multipliers.progression() != nullptr
                               ? std::min<int64_t>(multipliers.size(), 2)
                               : multipliers.size();
  for (int64_t i = 0; i < to_check; ++i) {
    const Fraction multiplier = multipliers.fraction(i);
    if (!multiplier.is_whole()) {
      sweep.refuse("multiplier",
                   missing_rounding_cause(multiplier) + "; add a line like rounding = \"nearest\"");
    }
  }
}

Stakes stakes_at(const Sweep& sweep, int64_t point) {
  return {sweep.at(keys::multiplier, point), sweep.at(keys::rounding, point)};
}

}  // namespace parlour::cribbage
