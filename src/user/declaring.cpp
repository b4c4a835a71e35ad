// The declaring half of <parlour/study.hpp>. Faults that one call shows are refused here.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <deque>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "study/sampling.hpp"
#include "user/declaration.hpp"

namespace parlour::user {
namespace {

using detail::Declaration;

constexpr int64_t usual_most_observed = 100'000'000'000;
constexpr int64_t most_members_of_a_set = 100'000;
constexpr int64_t longest_dimension = 1'000'000'000;

// Handles lie far apart and are no small numbers. So one of another study is noticed, and so is
// the rubbish that a lambda reads through a dangling reference.
Declaration& new_declaration(const std::string& name, const std::string& help) {
  static std::deque<Declaration> all;
  const auto ids = [](uint32_t kind) {
    return detail::Ids{static_cast<uint32_t>(mix(3 * all.size() + kind + 1))};
  };
  return all.emplace_back(Declaration{.study = {.name = name, .help = help, .item = "points"},
                                      .parameter_ids = ids(0),
                                      .dataset_ids = ids(1),
                                      .dimension_ids = ids(2)});
}

uint32_t next_id(detail::Ids& ids) { return ids.first + ids.count++; }

size_t place_in(const Declaration& declared, detail::Ids ids, uint32_t id,
                const std::string& name) {
  if (id - ids.first < ids.count) return id - ids.first;
  declared.refuse(name, "it is given a handle of another study; declare one in this study");
}

Fraction fraction_of(const Declaration& declared, const std::string& name, Ratio ratio) {
  if (ratio.denominator < 1) declared.refuse(name, "a denominator must be 1 or more");
  return Fraction::reduced(ratio.numerator, ratio.denominator);
}

// `default_text` is as a user would type the value, and is empty if there is none.
uint32_t add_parameter(Declaration& declared, const std::string& name, const std::string& help,
                       bool is_axis, Parameter parameter, const std::string& default_text) {
  parameter.name = name;
  parameter.help = help;
  parameter.role = is_axis ? Role::axis : Role::setting;
  const bool excludes_an_end = parameter.above_least || parameter.below_most;
  if (parameter.least > parameter.most || (parameter.least == parameter.most && excludes_an_end))
    declared.refuse(name, "no value lies between its `least` and its `most`; change one");
  if (!default_text.empty()) {
    const Value value =
        parse_value(default_text, parameter,
                    fmt::format("study {}: the default of {}", declared.study.name, name));
    const Fraction* number = std::get_if<Fraction>(&value);
    parameter.default_value =
        parameter.kind == Kind::set ? fmt::format("[{}]", replaced(text_of(value), ",", ", "))
        : number != nullptr && number->is_whole() ? number->text()
                                                  : fmt::format("\"{}\"", text_of(value));
  }
  declared.study.parameters.push_back(std::move(parameter));
  declared.parameters.push_back(name);
  return next_id(declared.parameter_ids);
}

uint32_t add_dimension(Declaration& declared, detail::OwnDimension dimension) {
  if (dimension.first > largest_int64 / 2 || dimension.first < -largest_int64 / 2)
    declared.refuse(dimension.name, "its first label is too large: the limit is 2^62 - 1");
  declared.dimensions.push_back(std::move(dimension));
  return next_id(declared.dimension_ids);
}

uint32_t add_set_dataset(Declaration& declared, detail::SetDataset dataset) {
  if (dataset.limits.least > dataset.limits.most)
    declared.refuse(dataset.name, "its `least` is above its `most`; change one");
  declared.datasets.push_back(std::move(dataset));
  return next_id(declared.dataset_ids);
}

uint32_t add_exact(Declaration& declared, const std::string& name, const std::string& help,
                   Type type, Limits limits = {}, std::optional<Dimension> along = {}) {
  detail::SetDataset dataset{name, type, limits};
  std::vector<std::string> dimensions;
  if (along) {
    dataset.dimension = place_in(declared, declared.dimension_ids, along->id, name);
    dimensions = {declared.dimensions[*dataset.dimension].name};
  }
  declared.study.datasets.push_back({name, type, dimensions, help});
  return add_set_dataset(declared, std::move(dataset));
}

}  // namespace

void detail::refuse_unset(const SetDataset& dataset) {
  throw Failure(dataset.name + " is not set; call set() for it on every path through the function");
}

void detail::refuse_value(const SetDataset& dataset, int64_t value) {
  const bool is_low = value < dataset.limits.least;
  throw Failure(
      fmt::format("{} is set to {}, but its `{}` is {}; mend the function, or widen that limit",
                  dataset.name, with_commas(value), is_low ? "least" : "most",
                  with_commas(is_low ? dataset.limits.least : dataset.limits.most)));
}

void Declaration::refuse(std::string_view name, std::string_view cause_and_fix) const {
  throw BadInput(
      fmt::format("study {}: {}{}{}", study.name, name, name.empty() ? "" : ": ", cause_and_fix));
}

std::vector<Axis> Declaration::scales(const Sweep& sweep) const {
  std::vector<Axis> found;
  for (const auto& [name, fixed_length, setting, first] : dimensions) {
    const int64_t length = setting.empty() ? fixed_length : sweep.values_of(setting).whole(0);
    if (length < 1 || length > longest_dimension) {
      sweep.refuse(setting, fmt::format("it is the length of the dimension {}, and so must be from "
                                        "1 to {}",
                                        name, with_commas(longest_dimension)));
    }
    found.emplace_back(name, Kind::whole, Progression{first, length > 1 ? 1 : 0}, length);
  }
  return found;
}

ExactStudy Catalog::exact(const std::string& name, const std::string& help) {
  return ExactStudy(*declared_.emplace_back(&new_declaration(name, help)));
}

SampledStudy Catalog::sampled(const std::string& name, const std::string& help,
                              const std::string& samples) {
  Declaration& declared = *declared_.emplace_back(&new_declaration(name, help));
  declared.is_sampled = true;
  declared.study.item = samples;
  return SampledStudy(declared);
}

uint32_t AnyStudy::add(const std::string& name, const std::string& help, bool is_axis,
                       const Whole& whole) {
  return add_parameter(*declared_, name, help, is_axis,
                       {.kind = Kind::whole, .least = {whole.least}, .most = {whole.most}},
                       whole.default_value ? std::to_string(*whole.default_value) : "");
}

uint32_t AnyStudy::add(const std::string& name, const std::string& help, bool is_axis,
                       const Number& number) {
  const auto exactly = [&](Ratio ratio) { return fraction_of(*declared_, name, ratio); };
  return add_parameter(*declared_, name, help, is_axis,
                       {.kind = Kind::fraction,
                        .least = exactly(number.least),
                        .most = exactly(number.most),
                        .above_least = number.above_least,
                        .below_most = number.below_most},
                       number.default_value ? exactly(*number.default_value).text() : "");
}

uint32_t AnyStudy::add(const std::string& name, const std::string& help, bool is_axis,
                       const Choice& choice) {
  if (choice.words.empty()) declared_->refuse(name, "it has no `words`; give at least one");
  return add_parameter(*declared_, name, help, is_axis, {.kind = Kind::word, .words = choice.words},
                       choice.default_value);
}

uint32_t AnyStudy::add(const std::string& name, const std::string& help, bool is_axis,
                       const Set& set) {
  return add_parameter(
      *declared_, name, help, is_axis,
      {.kind = Kind::set, .least = {1}, .most = {set.most}, .most_members = most_members_of_a_set},
      fmt::format("{}", fmt::join(set.default_value, ",")));
}

Dimension AnyStudy::dimension(const std::string& name, int64_t length, int64_t first) {
  if (length < 1 || length > longest_dimension)
    declared_->refuse(name, "its length must be from 1 to " + with_commas(longest_dimension));
  return {add_dimension(*declared_, {name, length, "", first})};
}

Dimension AnyStudy::dimension(const std::string& name, ParameterOf<int64_t> setting_of_length,
                              int64_t first) {
  const size_t place = place_in(*declared_, declared_->parameter_ids, setting_of_length.id, name);
  const Parameter& setting = declared_->study.parameters[place];
  if (setting.role != Role::setting) {
    declared_->refuse(name, fmt::format("its length must be the same at every point, so declare "
                                        "{} as a setting and not as an axis",
                                        setting.name));
  }
  return {add_dimension(*declared_, {name, 0, setting.name, first})};
}

DatasetOf<int64_t> ExactStudy::whole(const std::string& name, const std::string& help,
                                     Limits limits) {
  return {add_exact(*declared_, name, help, Type::int64, limits)};
}

DatasetOf<double> ExactStudy::real(const std::string& name, const std::string& help) {
  return {add_exact(*declared_, name, help, Type::float64)};
}

DatasetOf<std::string> ExactStudy::text(const std::string& name, const std::string& help) {
  return {add_exact(*declared_, name, help, Type::text)};
}

ArrayOf<int64_t> ExactStudy::wholes(const std::string& name, const std::string& help,
                                    Dimension along, Limits limits) {
  return {add_exact(*declared_, name, help, Type::int64, limits, along)};
}

ArrayOf<double> ExactStudy::reals(const std::string& name, const std::string& help,
                                  Dimension along) {
  return {add_exact(*declared_, name, help, Type::float64, {}, along)};
}

void ExactStudy::solve(std::function<void(Point&)> function) {
  if (declared_->solve) declared_->refuse("", "solve() is called twice; give it one function");
  declared_->solve = std::move(function);
}

DatasetOf<bool> SampledStudy::chance(const std::string& name, const std::string& help) {
  std::ranges::move(chance_datasets(name, help, {}), std::back_inserter(declared_->study.datasets));
  return {add_set_dataset(*declared_, {.name = name, .limits = {0, 1}, .is_chance = true})};
}

DatasetOf<int64_t> SampledStudy::mean(const std::string& name, const std::string& help,
                                      Observed observed) {
  std::vector<Dataset>& stored = declared_->study.datasets;
  stored.push_back({name, Type::float64, {}, help});
  stored.push_back({name + "_stderr", Type::float64, {}, "standard error of " + name});
  const Limits limits{observed.least, observed.most.value_or(usual_most_observed)};
  if (limits.least < -largest_int64 / 2 || limits.most > largest_int64 / 2)
    declared_->refuse(name, "its tally would overflow; keep `least` and `most` below 2^62 in size");
  return {add_set_dataset(*declared_, {.name = name, .limits = limits, .observed = observed})};
}

void SampledStudy::histogram(const std::string& name, const std::string& help,
                             DatasetOf<int64_t> mean, Dimension along) {
  const detail::Histogram& added = declared_->histograms.emplace_back(
      detail::Histogram{name, place_in(*declared_, declared_->dataset_ids, mean.id, name),
                        place_in(*declared_, declared_->dimension_ids, along.id, name)});
  declared_->study.datasets.push_back(
      {name,
       Type::int64,
       {declared_->dimensions[added.dimension].name},
       help + "; the first and last cells also hold all values beyond them"});
}

void SampledStudy::play_batches(PlayBatch function) {
  if (declared_->play_batch) declared_->refuse("", "play() is called twice; give it one function");
  declared_->play_batch = std::move(function);
}

}  // namespace parlour::user
