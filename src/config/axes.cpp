#include "config/axes.hpp"

#include <algorithm>
#include <numeric>

#include "config/ranges.hpp"
#include "core/spelling.hpp"

namespace parlour::config {
namespace {

bool is_number(const Node& node) { return node.is_single() && is_one_number(node.text); }

// [1, 2] is one set, and [[1, 2], "primes"] is a list of them.
bool is_one_set(const Node& node, const Parameter& parameter) {
  return parameter.kind == Kind::set && node.form == Node::Form::list &&
         std::ranges::any_of(node.children, is_number);
}

Value read_value(const Node& node, const Parameter& parameter, const std::string& path) {
  if (parameter.kind != Kind::set || node.form != Node::Form::list) {
    return parse_value(node.single_text(path), parameter, node.place_of(path));
  }
  std::vector<std::string_view> members;
  for (const Node& member : node.children) {
    if (!is_number(member)) {
      member.refuse(path, "a set holds only numbers; write several sets as [[1, 2], [2, 5, 7]]");
    }
    members.emplace_back(member.text);
  }
  return parse_set(members, parameter, node.place_of(path));
}

void refuse_repeats(const std::vector<Value>& values, const Node& list, const std::string& path) {
  std::vector<size_t> order(values.size());
  std::iota(order.begin(), order.end(), 0);
  const auto value_at = [&](size_t i) -> const Value& { return values[i]; };
  std::ranges::sort(order, {}, value_at);
  const auto repeat = std::ranges::adjacent_find(order, {}, value_at);
  if (repeat == order.end()) return;
  list.children[std::max(repeat[0], repeat[1])].refuse(
      path, shown(text_of(values[*repeat])) + " is repeated in the list; keep only one");
}

Axis read_list(const Node& list, const Parameter& parameter, const std::string& path) {
  if (list.children.empty()) list.refuse(path, "the list is empty; give at least one value");
  std::vector<Value> values;
  values.reserve(list.children.size());
  for (const Node& item : list.children) values.push_back(read_value(item, parameter, path));
  refuse_repeats(values, list, path);
  return {parameter.name, parameter.kind, std::move(values)};
}

}  // namespace

Axis read_axis(const Node& node, const Parameter& parameter, const std::string& path) {
  if (node.is_single() || is_one_set(node, parameter)) {
    return {parameter.name, parameter.kind, std::vector<Value>{read_value(node, parameter, path)}};
  }
  if (parameter.role == Role::setting) {
    node.refuse(path,
                "this is a setting, which takes one value; for several, write a sweep for each");
  }
  if (node.form == Node::Form::list) return read_list(node, parameter, path);
  if (parameter.kind == Kind::set) return read_combinations(node, parameter, path);
  if (parameter.kind == Kind::word) {
    node.refuse(path, "words have no range; give one word or a list of them");
  }
  return read_range(node, parameter, path);
}

}  // namespace parlour::config
