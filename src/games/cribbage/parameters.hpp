// The parameters and datasets that the cribbage studies and commands share.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "games/cribbage/rules.hpp"
#include "study/sweep.hpp"

namespace parlour::cribbage {

constexpr auto words_of(Rounding) {
  return std::to_array<Word<Rounding>>(
      {{"down", Rounding::down}, {"up", Rounding::up}, {"nearest", Rounding::nearest}});
}

namespace keys {
inline constexpr AxisKey<Fraction> multiplier{"multiplier"};
inline constexpr AxisKey<int64_t> whole_multiplier{"multiplier"};
inline constexpr AxisKey<Rounding> rounding{"rounding"};
inline constexpr AxisKey<int64_t> a{"a"};
inline constexpr AxisKey<int64_t> b{"b"};
inline constexpr AxisKey<int64_t> total{"total"};
inline constexpr AxisKey<int64_t> max_amount{"max_amount"};
inline constexpr SettingKey<int64_t> max_games{"max_games"};
inline constexpr SettingKey<int64_t> bins{"bins"};
inline constexpr SettingKey<int64_t> starts{"starts"};
inline constexpr SettingKey<int64_t> histogram_length{"histogram_length"};
}  // namespace keys

Parameter multiplier_parameter();
Parameter rounding_parameter();
Parameter max_games_parameter();

// For the findings of a sweep with some undecided starts.
std::string undecided_remark(const Sweep& sweep, int64_t undecided);

// The datasets cleared, bust, cycle and undecided.
std::vector<Dataset> outcome_counts(const std::vector<std::string>& dimensions);

// Why a multiplier that is not whole needs a rounding, and which there are.
std::string missing_rounding_cause(Fraction multiplier);

// Refuses a sweep that has a multiplier that is not whole, but gives no `rounding`.
void require_rounding_for_fractions(const Sweep& sweep);

Stakes stakes_at(const Sweep& sweep, int64_t point);

}  // namespace parlour::cribbage
