// The one way to write a config: every default spelled out, and each axis in its Axis's own form.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

#include "config/config.hpp"
#include "core/spelling.hpp"
#include "study/named.hpp"

namespace parlour {
namespace {

struct Entry {
  std::string key;
  std::string value;  // as TOML
  bool is_absent = false;

  bool operator==(const Entry&) const = default;
};

// For text with no control character.
std::string in_quotes(std::string_view text) {
  std::string quoted = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') quoted += '\\';
    quoted += letter;
  }
  return quoted + '"';
}

std::string key_of(const Sweep& sweep) {
  const bool is_bare = std::ranges::all_of(sweep.name, [](unsigned char byte) {
    return byte < 0x80 && (std::isalnum(byte) != 0 || byte == '_' || byte == '-');
  });
  return "sweep." + (is_bare ? sweep.name : in_quotes(sweep.name));
}

std::string toml_of(const Value& value) {
  if (const auto* set = std::get_if<NumberSet>(&value)) {
    return fmt::format("[{}]", fmt::join(*set, ", "));
  }
  const auto* number = std::get_if<Fraction>(&value);
  return number != nullptr && number->is_whole() ? number->text() : in_quotes(text_of(value));
}

std::string toml_of(const Axis& axis) {
  constexpr int64_t longest_written_out = 2;
  if (axis.size() == 1) return toml_of(axis.value(0));
  if (axis.size() > longest_written_out) {
    if (const Progression* steps = axis.progression()) {
      return fmt::format("{{ from = {}, to = {}, step = {} }}", toml_of(axis.value(0)),
                         toml_of(axis.value(axis.size() - 1)),
                         toml_of(Fraction::reduced(steps->step, steps->denominator)));
    }
    if (const Combinations* all = axis.combinations()) {
      return fmt::format("{{ move_count = {}, up_to = {} }}", all->members, all->up_to);
    }
  }
  std::string list;
  for (int64_t i = 0; i < axis.size(); ++i) {
    list.append(i == 0 ? "[" : ", ").append(toml_of(axis.value(i)));
  }
  return list + ']';
}

std::string toml_of(const std::vector<std::string>& words) {
  std::vector<std::string> quoted(words.size());
  std::ranges::transform(words, quoted.begin(), in_quotes);
  return fmt::format("[{}]", fmt::join(quoted, ", "));
}

std::vector<Entry> entries_of(const Sweep& sweep) {
  std::vector<Entry> entries{{"study", in_quotes(sweep.study->name)}};
  for (const Parameter& parameter : sweep.study->parameters) {
    const Axis& values = sweep.values_of(parameter.name);
    const bool is_absent = &values == find_named(sweep.later_defaults, parameter.name);
    entries.push_back({parameter.name, toml_of(values), is_absent});
  }
  entries.push_back({"together", toml_of(sweep.together), sweep.together.empty()});
  entries.push_back({"store", toml_of(sweep.store)});
  return entries;
}

// Long lists are shown from the value at which they part.
std::string differs(std::string_view key, std::string_view there, std::string_view here) {
  constexpr size_t longest_shared = 30;
  const size_t shared = std::ranges::mismatch(there, here).in1 - there.begin();
  const size_t space = shared > longest_shared ? there.rfind(' ', shared - 1) : std::string::npos;
  const size_t from = space == std::string::npos ? 0 : space;
  return fmt::format("{0} is {1}{2} there and {1}{3} here", key, from == 0 ? "" : "...",
                     shown(there.substr(from)), shown(here.substr(from)));
}

}  // namespace

std::string resolved_text(const Config& config) {
  std::string text = fmt::format("seed = {}\n", config.seed);
  for (const Sweep& sweep : config.sweeps) {
    text += fmt::format("\n[{}]\n", key_of(sweep));
    for (const Entry& entry : entries_of(sweep)) {
      if (!entry.is_absent) text += fmt::format("{} = {}\n", entry.key, entry.value);
    }
  }
  return text;
}

std::optional<std::string> first_difference(const Config& there, const Config& here) {
  if (there.seed != here.seed) {
    return differs("seed", std::to_string(there.seed), std::to_string(here.seed));
  }
  for (const Sweep& sweep : there.sweeps) {
    const Sweep* other = find_named(here.sweeps, sweep.name);
    if (other == nullptr) return key_of(sweep) + " is there but not here";
    const std::vector<Entry> theirs = entries_of(sweep);
    const std::vector<Entry> ours = entries_of(*other);
    // The study comes first, and sweeps of one study have the same keys.
    const auto [their, our] = std::ranges::mismatch(theirs, ours);
    if (their != theirs.end()) {
      if (their->value == our->value) {
        return fmt::format("{}.{} is given only {}", key_of(sweep), our->key,
                           our->is_absent ? "there" : "here");
      }
      return differs(key_of(sweep) + "." + their->key, their->value, our->value);
    }
  }
  for (const Sweep& sweep : here.sweeps) {
    if (find_named(there.sweeps, sweep.name) == nullptr) {
      return key_of(sweep) + " is here but not there";
    }
  }
  return std::nullopt;
}

}  // namespace parlour
