#include "study/user_code.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <nlohmann/json.hpp>

#include "core/errors.hpp"

namespace parlour {

// These names and words are a stored format.
NLOHMANN_JSON_SERIALIZE_ENUM(Role, {{Role::axis, "axis"}, {Role::setting, "setting"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Kind, {{Kind::whole, "whole"},
                                    {Kind::fraction, "fraction"},
                                    {Kind::word, "word"},
                                    {Kind::set, "set"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Type, {{Type::int8, "int8"},
                                    {Type::int64, "int64"},
                                    {Type::float64, "float64"},
                                    {Type::text, "text"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Presence,
                             {{Presence::always, "always"},
                              {Presence::with_precision, "with_precision"},
                              {Presence::with_uneven_samples, "with_precision_or_snapshot"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Fraction, numerator, denominator)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Parameter, name, role, kind, help, default_value, least, most,
                                   above_least, below_most, most_members, words, added_later)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Dataset, name, type, dimensions, help, presence)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Study, name, help, model_version, item, sample, parameters,
                                   datasets)

int64_t UserCode::hash() const {
  return static_cast<int64_t>(XXH3_64bits(sources.data(), sources.size()) >> 12 | uint64_t{1}
                                                                                      << 52);
}

bool is_storable_text(std::string_view text) {
  if (std::ranges::all_of(text, [](unsigned char byte) { return byte > 0 && byte < 0x80; }))
    return true;
  try {
    return !nlohmann::json(text).dump().empty() && text.find('\0') == std::string_view::npos;
  } catch (const nlohmann::json::type_error&) {
    return false;
  }
}

std::string declarations_text(const Studies& studies) {
  nlohmann::json all{{"program", studies.at(0)->code->program}};
  for (const Study* study : studies) all["studies"].push_back(*study);
  return all.dump();
}

Studies studies_declared_in(const std::string& text) {
  static std::mutex mutex;
  static std::map<std::string, std::vector<Study>> known;
  const std::lock_guard lock(mutex);
  if (!known.contains(text)) {
    try {
      const nlohmann::json all = nlohmann::json::parse(text);
      auto studies = all.at("studies").get<std::vector<Study>>();
      const auto code = std::make_shared<const UserCode>(UserCode{all.at("program")});
      for (Study& study : studies) {
        study.code = code;
        const auto has_no_axis = [](const Dataset& dataset) { return dataset.dimensions.empty(); };
        if (study.datasets.empty() || std::ranges::any_of(study.datasets, has_no_axis))
          throw Failure("a dataset is missing");
      }
      known[text] = std::move(studies);
    } catch (const nlohmann::json::exception& fault) {
      throw Failure(fault.what());
    }
  }
  Studies studies;
  for (const Study& study : known.at(text)) studies.push_back(&study);
  return studies;
}

std::string other_model_text(int64_t model_version, const Study& study) {
  if (study.code) {
    return fmt::format("was made by other sources of {} than those of this build", study.name);
  }
  return fmt::format("is of another model of {}: model_version is {} there and {} here", study.name,
                     model_version, study.model_version);
}

}  // namespace parlour
