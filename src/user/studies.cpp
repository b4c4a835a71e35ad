// Checks each of a user's declarations as a whole, and makes a Study of it.
#include "user/studies.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "core/errors.hpp"
#include "core/spelling.hpp"
#include "study/user_code.hpp"
#include "user/plans.hpp"

namespace parlour::user {
namespace {

// Keys of a sweep or of parlour.sweep, and what a sweep's group has in a result file.
constexpr auto reserved_names = std::to_array<std::string_view>({"study",
                                                                 "store",
                                                                 "together",
                                                                 "seed",
                                                                 "output",
                                                                 "config",
                                                                 "sweep",
                                                                 "point",
                                                                 "points",
                                                                 "threads",
                                                                 "reuse",
                                                                 "time_limit",
                                                                 "progress",
                                                                 "common_random_numbers",
                                                                 "precision",
                                                                 "absolute_precision",
                                                                 "precision_of",
                                                                 "precision_met",
                                                                 "sample",
                                                                 "samples",
                                                                 "digest",
                                                                 "findings",
                                                                 "item",
                                                                 "items",
                                                                 "machines",
                                                                 "blocks",
                                                                 "sample_blocks",
                                                                 "model_version",
                                                                 "plan_version",
                                                                 "cpu_seconds",
                                                                 "reused_cpu_seconds",
                                                                 "reuse_notes",
                                                                 "snapshot",
                                                                 "coordinates",
                                                                 "study_sources"});
constexpr auto reserved_endings =
    std::to_array<std::string_view>({"_stderr", "_low95", "_high95", "_numerator", "_denominator"});

bool is_well_formed(std::string_view name, std::string_view other_signs = "") {
  constexpr size_t longest = 64;
  const auto is_letter = [](char sign) { return sign >= 'a' && sign <= 'z'; };
  return !name.empty() && name.size() <= longest && is_letter(name[0]) &&
         std::ranges::all_of(name, [&](char sign) {
           return is_letter(sign) || (sign >= '0' && sign <= '9') || sign == '_' ||
                  other_signs.find(sign) != std::string_view::npos;
         });
}

void check_form(const detail::Declaration& declared, const std::string& name) {
  if (is_well_formed(name)) return;
  declared.refuse(
      fmt::format("\"{}\"", shown(name)),
      "a name begins with a lower-case letter, and has up to 64 of those, digits and _; "
      "rename it");
}

void check_names(const detail::Declaration& declared) {
  std::vector<std::string> names = declared.parameters;
  for (const detail::SetDataset& dataset : declared.datasets) names.push_back(dataset.name);
  for (const detail::OwnDimension& each : declared.dimensions) names.push_back(each.name);
  for (const detail::Histogram& each : declared.histograms) names.push_back(each.name);
  // The dataset `samples` is the count of that very setting.
  if (declared.is_sampled && declared.study.item != "samples") names.push_back(declared.study.item);
  std::set<std::string> seen;
  for (const std::string& name : names) {
    check_form(declared, name);
    if (!seen.insert(name).second) declared.refuse(name, "it is declared twice; rename one");
    if (std::ranges::count(reserved_names, name) > 0)
      declared.refuse(name, "Parlour uses this name itself; choose another");
    for (const std::string_view ending : reserved_endings) {
      if (name.ends_with(ending))
        declared.refuse(name, fmt::format("Parlour adds the ending {} itself; rename it", ending));
    }
  }
  for (const Parameter& parameter : declared.study.parameters) {
    for (const std::string& word : parameter.words) {
      check_form(declared, word);
      if (std::ranges::count(parameter.words, word) > 1)
        declared.refuse(parameter.name, fmt::format("it has the word {} twice; keep one", word));
    }
  }
}

void check_help(const detail::Declaration& declared, const std::string& name,
                const std::string& help) {
  if (trimmed(help).empty()) declared.refuse(name, "its help is empty; say what it is");
  if (!is_storable_text(help))
    declared.refuse(name, "its help is not UTF-8; save the file as that");
}

void check_whole(const detail::Declaration& declared) {
  const Study& study = declared.study;
  if (!is_well_formed(study.name, ".")) {
    declared.refuse("",
                    "a study's name begins with a lower-case letter, and has up to 64 of those, "
                    "digits, _ and dots; rename it");
  }
  check_names(declared);
  check_help(declared, "", study.help);
  for (const Parameter& each : study.parameters) check_help(declared, each.name, each.help);
  for (const Dataset& each : study.datasets) check_help(declared, each.name, each.help);
  if (std::ranges::count(study.parameters, Role::axis, &Parameter::role) == 0)
    declared.refuse("", "it has no axis; declare at least one parameter with axis()");
  if (declared.datasets.empty()) declared.refuse("", "it has no dataset; declare at least one");
  if (!declared.solve && !declared.play_batch) {
    declared.refuse("", fmt::format("it has no function; give one to {}()",
                                    declared.is_sampled ? "play" : "solve"));
  }
}

// A value that is near the least, as TOML.
std::string example_value(const Parameter& parameter) {
  if (parameter.kind == Kind::set) return "[1]";
  if (parameter.kind == Kind::word) return fmt::format("\"{}\"", parameter.words[0]);
  for (const Fraction tried : {Fraction{1}, parameter.least, parameter.most, Fraction{1, 2}}) {
    if (!is_within_limits(tried, parameter)) continue;
    return tried.is_whole() ? tried.text() : fmt::format("\"{}\"", tried.text());
  }
  return fmt::format("{}", (parameter.least.to_double() + parameter.most.to_double()) / 2);
}

Study completed(const detail::Declaration& declared) {
  Study study = declared.study;
  std::ranges::stable_sort(study.parameters, {}, &Parameter::role);
  std::vector<std::string> axes;
  for (const Parameter& parameter : study.parameters) {
    if (parameter.role == Role::axis) axes.push_back(parameter.name);
    if (parameter.default_value.empty())
      study.example.keys += fmt::format("{} = {}\n", parameter.name, example_value(parameter));
  }
  for (Dataset& dataset : study.datasets)
    dataset.dimensions.insert(dataset.dimensions.begin(), axes.begin(), axes.end());
  const auto plan = declared.is_sampled ? sampled_plan : exact_plan;
  study.plan = [plan, &declared](const Sweep& sweep) { return plan(sweep, declared); };
  if (!declared.is_sampled) return study;

  study.parameters.push_back({.name = study.item,
                              .role = Role::setting,
                              .help = fmt::format("how many {} to draw at each point", study.item),
                              .least = {1},
                              .most = {1'000'000'000'000'000}});
  study.example.keys += study.item + " = 1000\n";
  return sampled(std::move(study), "sample", declared.datasets[0].name);
}

}  // namespace

std::vector<Study> studies_of(void (*declare_all)(Catalog&), const UserCode& code,
                              const Studies& built_in) {
  Catalog catalog;
  declare_all(catalog);
  const auto shared_code = std::make_shared<const UserCode>(code);
  std::set<std::string> names;
  for (const Study* study : built_in) names.insert(study->name);
  std::vector<Study> studies;
  for (const detail::Declaration* declared : detail::Access::declared_in(catalog)) {
    check_whole(*declared);
    if (!names.insert(declared->study.name).second)
      declared->refuse("", "the program has another study of this name; rename it");
    Study& study = studies.emplace_back(completed(*declared));
    study.code = shared_code;
    study.model_version = code.hash();
  }
  if (studies.empty())
    throw BadInput("declare() adds no study; call catalog.exact() or catalog.sampled() in it");
  return studies;
}

}  // namespace parlour::user
