#include "study/sampling.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace parlour {
namespace {

// The means and chances with one value a point: those that come with an error or an interval.
std::vector<std::string> estimates_of(const Study& study, const std::vector<std::string>& axes) {
  std::vector<std::string> names;
  for (const Dataset& dataset : study.datasets) {
    const auto has = [&](const char* ending) {
      return find_named(study.datasets, dataset.name + ending) != nullptr;
    };
    if (dataset.dimensions == axes && (has("_stderr") || has("_low95")))
      names.push_back(dataset.name);
  }
  return names;
}

std::vector<Parameter> sampling_settings(const Study& study, std::vector<std::string> estimates,
                                         const std::string& judged) {
  return {
      declare(sampling::common_random_numbers,
              {.help = fmt::format("whether all points use the same random numbers for {} number "
                                   "k, which makes curves smooth and differences precise",
                                   study.sample),
               .default_value = "false",
               .added_later = true}),
      declare(sampling::precision,
              {.help = fmt::format(
                   "stop a point once half the width of its 95% interval is at most this share of "
                   "the estimate, which must be below 1; `{}` is then the most for a point, and 0 "
                   "asks for no precision",
                   study.item),
               .default_value = "0",
               .added_later = true}),
      declare(sampling::absolute_precision,
              {.help = "stop a point once half the width of its 95% interval is at most this; with "
                       "both precisions, the first to be met stops it",
               .default_value = "0",
               .added_later = true}),
      {.name = std::string(sampling::precision_of),
       .role = Role::setting,
       .kind = Kind::word,
       .help = "the dataset whose precision is judged",
       .default_value = fmt::format("\"{}\"", judged),
       .words = std::move(estimates),
       .added_later = true}};
}

}  // namespace

Study sampled(Study study, std::string sample, const std::string& judged) {
  study.sample = std::move(sample);
  std::vector<std::string> axes;
  for (const Parameter& parameter : study.parameters) {
    if (parameter.role == Role::axis) axes.push_back(parameter.name);
  }
  std::ranges::move(sampling_settings(study, estimates_of(study, axes), judged),
                    std::back_inserter(study.parameters));
  study.datasets.push_back({"samples", Type::int64, axes,
                            study.item + " that the estimates rest on",
                            Presence::with_uneven_samples});
  study.datasets.push_back({"precision_met", Type::int8, axes,
                            "1 if the estimate has the precision that was asked for, else 0",
                            Presence::with_precision});

  study.parameters.insert(
      study.parameters.begin(),
      declare(sampling::seed, {.help = "seeds for independent replicates", .added_later = true}));
  for (Dataset& dataset : study.datasets)
    dataset.dimensions.emplace(dataset.dimensions.begin(), sampling::seed.name);
  return study;
}

std::vector<Dataset> chance_datasets(const std::string& name, const std::string& help,
                                     const std::vector<std::string>& axes) {
  return {
      {name, Type::float64, axes, help},
      {name + "_low95", Type::float64, axes, "lower end of the 95% Wilson interval of " + name},
      {name + "_high95", Type::float64, axes, "upper end of the 95% Wilson interval of " + name}};
}

bool is_by_sample(const Study& study, const Dataset& dataset) {
  return !study.sample.empty() && dataset.dimensions.back() == study.sample;
}

bool is_sampled(const Sweep& sweep) { return !sweep.study->sample.empty(); }

bool has_own_seeds(const Sweep& sweep) {
  return find_named(sweep.axes, sampling::seed.name) != nullptr;
}

bool has_precision(const Sweep& sweep) {
  return find_named(sweep.settings, sampling::precision.name) != nullptr ||
         find_named(sweep.settings, sampling::absolute_precision.name) != nullptr;
}

int64_t samples_per_point(const Sweep& sweep) {
  return sweep.values_of(sweep.study->item).whole(0);
}

}  // namespace parlour
