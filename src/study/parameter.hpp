// A parameter is declared once, for validation, the reference page and the result file. Code reads
// it through a Key, which gives the value its C++ type.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "study/axis.hpp"

namespace parlour {

struct Sweep;

enum class Role {
  axis,     // swept in every combination with the other axes
  setting,  // takes one value
};

struct Parameter {
  std::string name;
  Role role = Role::axis;
  Kind kind = Kind::whole;
  std::string help;
  std::string default_value;  // as TOML, such as "1e6", "\"2/3\"" or "[1, 2]"; empty if required
  Fraction least{0};          // the limits of a number, or of each member of a set
  Fraction most{largest_int64};
  bool above_least = false;  // `least` itself is refused
  bool below_most = false;
  int64_t most_members = 0;        // of a set
  std::vector<std::string> words;  // the choices of a word, or the named sets
  std::string units;
  // Its last digit can change a result entirely. So the file also gets <name>_numerator and
  // <name>_denominator, and a long decimal is read as the fraction that it was meant to be.
  bool exact_parts = false;
  // For a parameter that a released study gains. While at its default it is absent from the
  // resolved config, the file and the random keys, so older configs keep their digests.
  bool added_later = false;
  // An axis that datasets sum over. It can be linked only with the others of its kind.
  bool is_summed_over = false;
  // For a setting whose default follows from the axes. `default_value` is then the usual one.
  Value (*default_for)(const Sweep&) = nullptr;
  // For a setting that only limits work: the dataset that counts what it cut short. Where that is
  // 0, any greater limit gives the same results.
  std::string cut_short_in;
};

// `Typed` is int64_t, Fraction, NumberSet, Value (for a set that may also be a name) or an enum.
template <class Typed, Role role>
struct Key {
  std::string_view name;
};
template <class Typed>
using AxisKey = Key<Typed, Role::axis>;
template <class Typed>
using SettingKey = Key<Typed, Role::setting>;

// An enum lists its words with a function words_of(Enum) in its own namespace.
template <class Enum>
struct Word {
  std::string_view text;
  Enum meaning;
};

// Completes a parameter with what its key implies: the name, the role, the kind and the words.
template <class Typed, Role role>
Parameter declare(Key<Typed, role> key, Parameter parameter) {
  parameter.name = key.name;
  parameter.role = role;
  if constexpr (std::is_enum_v<Typed>) {
    parameter.kind = Kind::word;
    for (const Word<Typed>& word : words_of(Typed{})) parameter.words.emplace_back(word.text);
  } else if constexpr (std::is_same_v<Typed, int64_t>) {
    parameter.kind = Kind::whole;
  } else if constexpr (std::is_same_v<Typed, Fraction>) {
    parameter.kind = Kind::fraction;
  } else {
    parameter.kind = Kind::set;
  }
  return parameter;
}

template <class Typed>
Typed typed(Value value) {
  if constexpr (std::is_enum_v<Typed>) {
    for (const Word<Typed>& word : words_of(Typed{})) {
      if (word.text == std::get<std::string>(value)) return word.meaning;
    }
    throw std::logic_error(text_of(value) + " has no meaning");
  } else if constexpr (std::is_same_v<Typed, int64_t>) {
    return std::get<Fraction>(value).numerator;
  } else if constexpr (std::is_same_v<Typed, Value>) {
    return value;
  } else {
    return std::get<Typed>(std::move(value));
  }
}

// One value as a user types it, checked against the parameter's limits. In this and the functions
// below, `place` opens any error message.
Value parse_value(std::string_view text, const Parameter& parameter, std::string_view place);

// A number of a parameter of fractions, such as a range's step, with no look at the limits.
Fraction parse_fraction_of(const Parameter& parameter, std::string_view text,
                           std::string_view place);

NumberSet parse_set(const std::vector<std::string_view>& members, const Parameter& parameter,
                    std::string_view place);

bool is_within_limits(Fraction number, const Parameter& parameter);
// Refuses a number outside the parameter's limits.
void check_limits(Fraction number, const Parameter& parameter, std::string_view place);

// Whether the text can only be meant as one number, and not as a word or as "2,5,7".
bool is_one_number(std::string_view text);

}  // namespace parlour
