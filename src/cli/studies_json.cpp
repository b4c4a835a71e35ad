#include "cli/studies_json.hpp"

#include <array>
#include <vector>

#include "cli/studies_text.hpp"
#include "study/sampling.hpp"

namespace parlour::cli {
namespace {

// Text where it is a fraction, or where readers of JSON would round it.
Json limit_json(Fraction limit) {
  const bool is_safe = limit.is_whole() && limit.numerator <= largest_json_integer;
  return is_safe ? Json(limit.numerator) : Json(limit.text());
}

const char* kind_name(Kind kind) {
  if (kind == Kind::whole) return "whole";
  if (kind == Kind::fraction) return "fraction";
  return kind == Kind::word ? "word" : "set";
}

Json json_of(const Parameter& parameter) {
  // Without a seed of its own, a sweep has the config's.
  const bool is_seed = parameter.name == sampling::seed.name;
  const bool has_default = !is_seed && !parameter.default_value.empty();
  Json json{{"role", parameter.role == Role::axis ? "axis" : "setting"},
            {"kind", kind_name(parameter.kind)},
            {"help", parameter.help},
            {"units", parameter.units},
            {"required", !is_seed && !has_default},
            {"default", has_default ? Json::parse(parameter.default_value) : Json()},
            {"words", parameter.words}};
  if (parameter.kind == Kind::word) return json;
  json["least"] = limit_json(parameter.least);
  json["above_least"] = parameter.above_least;
  json["below_most"] = parameter.below_most;
  json["most"] = limit_json(parameter.most);
  if (parameter.kind == Kind::set) json["most_members"] = parameter.most_members;
  return json;
}

Json json_of(const Dataset& dataset) {
  constexpr std::array presences{"always", "by_default", "on_request", "with_precision",
                                 "with_precision_or_snapshot"};
  return {
      {"type", type_name(dataset.type)},
      {"dimensions", dataset.dimensions},
      {"help", dataset.help},
      {"units", dataset.units},
      {"stored", dataset.stored_with.empty() ? presences.at(static_cast<size_t>(dataset.presence))
                                             : "with_another"},
      {"stored_with", dataset.stored_with.empty() ? Json() : Json(dataset.stored_with)},
      {"flags", dataset.flags}};
}

template <class Declaration>
Json by_name(const std::vector<Declaration>& declarations) {
  Json json = Json::object();
  for (const Declaration& each : declarations) json[each.name] = json_of(each);
  return json;
}

}  // namespace

Json studies_json(const Studies& studies) {
  Json json = Json::object();
  for (const Study* study : studies) {
    json[study->name] = {{"help", summary_of(*study)},
                         {"model_version", study->model_version},
                         {"parameters", by_name(study->parameters)},
                         {"datasets", by_name(study->datasets)},
                         {"limits", study->limits},
                         {"example", example_of(*study)}};
  }
  return json;
}

}  // namespace parlour::cli
