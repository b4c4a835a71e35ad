#include "study/parameter.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/decimals.hpp"
#include "core/errors.hpp"
#include "core/number_text.hpp"
#include "core/spelling.hpp"
#include "core/text.hpp"

namespace parlour {
namespace {

bool starts_as_number(std::string_view text) {
  return trimmed(text).find_first_of("0123456789+-.") == 0;
}

int64_t parse_within_limits(std::string_view text, const Parameter& parameter,
                            std::string_view place) {
  return parse_whole(text, place, parameter.least.numerator + (parameter.above_least ? 1 : 0),
                     parameter.most.numerator);
}

// "2,5,7", perhaps in brackets, or the name of a set.
Value parse_set_text(std::string_view text, const Parameter& parameter, std::string_view place) {
  text = trimmed(text);
  if (text.starts_with('[') && text.ends_with(']')) {
    text = trimmed(text.substr(1, text.size() - 2));
  } else if (!text.empty() && !starts_as_number(text) && !parameter.words.empty()) {
    return parameter.words[find_choice(text, parameter.words, "set", place)];
  }
  std::vector<std::string_view> members;
  // One member past the limit is enough for parse_set() to refuse.
  while (!text.empty() && std::ssize(members) <= parameter.most_members) {
    const size_t comma = std::min(text.find(','), text.size());
    members.push_back(text.substr(0, comma));
    text.remove_prefix(std::min(comma + 1, text.size()));
  }
  return parse_set(members, parameter, place);
}

}  // namespace

bool is_within_limits(Fraction number, const Parameter& parameter) {
  return (parameter.above_least ? number > parameter.least : number >= parameter.least) &&
         (parameter.below_most ? number < parameter.most : number <= parameter.most);
}

void check_limits(Fraction number, const Parameter& parameter, std::string_view place) {
  const auto refuse = [&](std::string_view cause, Fraction limit) {
    throw BadInput(fmt::format("{}: {} is too {} {}", place, typed_text(number), cause,
                               limit.is_whole() ? with_commas(limit.numerator) : limit.text()));
  };
  if (is_within_limits(number, parameter)) return;
  if (number <= parameter.least)
    refuse(parameter.above_least ? "small: it must be above" : "small: the least is",
           parameter.least);
  refuse(parameter.below_most ? "large: it must be below" : "large: the most is", parameter.most);
}

bool is_one_number(std::string_view text) {
  return starts_as_number(text) && text.find(',') == std::string_view::npos;
}

NumberSet parse_set(const std::vector<std::string_view>& members, const Parameter& parameter,
                    std::string_view place) {
  if (members.empty()) {
    throw BadInput(fmt::format("{}: the set is empty; give at least one number", place));
  }
  if (std::ssize(members) > parameter.most_members) {
    throw BadInput(fmt::format("{}: the set is too large: it may hold at most {} numbers", place,
                               with_commas(parameter.most_members)));
  }
  NumberSet set;
  set.reserve(members.size());
  for (const std::string_view member : members)
    set.push_back(parse_within_limits(member, parameter, place));
  std::ranges::sort(set);
  if (const auto repeat = std::ranges::adjacent_find(set); repeat != set.end()) {
    throw BadInput(fmt::format("{}: {} is repeated in the set; keep only one", place, *repeat));
  }
  return set;
}

Fraction parse_fraction_of(const Parameter& parameter, std::string_view text,
                           std::string_view place) {
  const Fraction number = parse_fraction(text, place);
  const std::optional<MeantFraction> meant =
      parameter.exact_parts ? fraction_meant_by(text) : std::nullopt;
  if (!meant) return number;
  if (meant->is_same_double) return meant->fraction;
  throw BadInput(fmt::format(
      "{0}: {1} is almost {2}, but gives other results; write \"{2}\", or \"{3}\" if you mean "
      "that. Round values that a program computes, as with numpy.round(values, 12), or give a "
      "range",
      place, shown(trimmed(text)), meant->fraction.text(), number.text()));
}

Value parse_value(std::string_view text, const Parameter& parameter, std::string_view place) {
  if (parameter.kind == Kind::whole) return Fraction{parse_within_limits(text, parameter, place)};
  if (parameter.kind == Kind::set) return parse_set_text(text, parameter, place);
  if (parameter.kind == Kind::word) {
    return parameter.words[find_choice(text, parameter.words, "word", place)];
  }
  const Fraction number = parse_fraction_of(parameter, text, place);
  check_limits(number, parameter, place);
  return number;
}

}  // namespace parlour
