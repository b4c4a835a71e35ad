// The parameters and datasets that every sampled study has.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "study/sweep.hpp"

namespace parlour {

enum class Switch { off, on };

constexpr auto words_of(Switch) {
  return std::to_array<Word<Switch>>({{"false", Switch::off}, {"true", Switch::on}});
}

namespace sampling {
inline constexpr AxisKey<int64_t> seed{"seed"};
inline constexpr SettingKey<Switch> common_random_numbers{"common_random_numbers"};
inline constexpr SettingKey<Fraction> precision{"precision"};
inline constexpr SettingKey<Fraction> absolute_precision{"absolute_precision"};
inline constexpr std::string_view precision_of = "precision_of";  // its words differ by study
}  // namespace sampling

// Adds them to a study. Its setting named by Study::item counts the samples of a point, and
// `sample` is that word's singular. `judged` is the default of precision_of.
Study sampled(Study study, std::string sample, const std::string& judged);

// A sampled chance, followed by the two ends of its interval.
std::vector<Dataset> chance_datasets(const std::string& name, const std::string& help,
                                     const std::vector<std::string>& axes);

// Whether it has a value for each sample.
bool is_by_sample(const Study& study, const Dataset& dataset);
bool is_sampled(const Sweep& sweep);
// Whether `seed` is one of its axes, so that the config's seed is of no account.
bool has_own_seeds(const Sweep& sweep);
bool has_precision(const Sweep& sweep);
// Under a precision, the most that a point may get.
int64_t samples_per_point(const Sweep& sweep);

}  // namespace parlour
