#include "games/cribbage/parameters.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"

namespace parlour::cribbage {
namespace {

std::optional<Fraction> least_above_two(const Axis& multipliers) {
  std::optional<Fraction> least;
  const auto consider = [&](int64_t index) {
    if (index < 0 || index >= multipliers.size()) return;
    const Fraction multiplier = multipliers.fraction(index);
    if (multiplier > Fraction{2}) least = std::min(multiplier, least.value_or(multiplier));
  };
  const Progression* steps = multipliers.progression();
  if (steps == nullptr || steps->step == 0) {
    for (int64_t index = 0; index < multipliers.size(); ++index) consider(index);
    return least;
  }
  // A range may be far too long to go through, so only the values beside 2 are looked at.
  const int128_t at_two = (2 * int128_t{steps->denominator} - steps->first) / steps->step;
  const auto nearest =
      static_cast<int64_t>(std::clamp<int128_t>(at_two, 0, multipliers.size() - 1));
  for (const int64_t index : {nearest - 1, nearest, nearest + 1}) consider(index);
  return least;
}

// Play lasts about m / (m - 2) games, and 40 times as long with a chance of e^-40.
Value default_max_games(const Sweep& sweep) {
  constexpr int64_t usual = 1'000'000;
  const std::optional<Fraction> m = least_above_two(sweep.axis(keys::multiplier));
  if (!m) return Fraction{usual};
  const int128_t excess = m->numerator - 2 * m->denominator;
  const int128_t games = (40 * int128_t{m->numerator} + excess - 1) / excess;
  return Fraction{static_cast<int64_t>(std::clamp<int128_t>(games, usual, largest_int32))};
}

}  // namespace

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
               "multipliers are always decided. The default rises to 40m/(m-2) if that is more "
               "for some multiplier m above 2",
       .default_value = "1e6",
       .least = {1},
       .most = {largest_int32},
       .default_for = default_max_games,
       .cut_short_in = "undecided"});
}

std::string undecided_remark(const Sweep& sweep, int64_t undecided) {
  return fmt::format("{} undecided within max_games = {}.",
                     undecided == 1 ? "1 start is" : with_commas(undecided) + " starts are",
                     with_commas(sweep.setting(keys::max_games)));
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
