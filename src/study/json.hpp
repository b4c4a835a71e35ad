// What commands print for --json.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <nlohmann/json.hpp>
#include <optional>

namespace parlour {

using Json = nlohmann::ordered_json;

// Many readers hold a JSON number in a double, so a greater integer is written as a string.
inline constexpr int64_t largest_json_integer = int64_t{1} << 53;

// On one line, unless it is given an indent.
inline std::string json_text(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

inline void print_json(const Json& json, int indent = -1) {
  fmt::print("{}\n", json_text(json, indent));
}

template <class Number>
Json or_null(const std::optional<Number>& number) {
  return number ? Json(*number) : Json();
}

}  // namespace parlour
