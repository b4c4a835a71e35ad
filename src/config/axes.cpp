#include "config/axes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "config/ranges.hpp"
#include "core/spelling.hpp"
#include "core/text.hpp"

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

Axis read_list(const Node& list, const Parameter& parameter, const std::string& path,
               bool is_linked) {
  if (list.children.empty()) list.refuse(path, "the list is empty; give at least one value");
  std::vector<Value> values;
  values.reserve(list.children.size());
  for (const Node& item : list.children) values.push_back(read_value(item, parameter, path));
  if (!is_linked) refuse_repeats(values, list, path);
  return {parameter.name, parameter.kind, std::move(values)};
}

}  // namespace

Axis read_axis(const Node& node, const Parameter& parameter, const std::string& path,
               bool is_linked) {
  if (node.is_single() || is_one_set(node, parameter)) {
    return {parameter.name, parameter.kind, std::vector<Value>{read_value(node, parameter, path)}};
  }
  if (parameter.role == Role::setting) {
    node.refuse(path,
                "this is a setting, which takes one value; for several, write a sweep for each");
  }
  if (node.form == Node::Form::list) return read_list(node, parameter, path, is_linked);
  if (parameter.kind == Kind::set) return read_combinations(node, parameter, path);
  if (parameter.kind == Kind::word) {
    node.refuse(path, "words have no range; give one word or a list of them");
  }
  return read_range(node, parameter, path);
}

std::vector<std::string> read_together(const Node& together, const Study& study,
                                       const std::string& path) {
  if (together.form != Node::Form::list || together.children.size() < 2) {
    together.refuse(path, R"(name two axes or more, as in together = ["first", "second"])");
  }
  std::vector<std::string> names;
  names.reserve(study.parameters.size());
  for (const Parameter& parameter : study.parameters) names.push_back(parameter.name);
  std::set<size_t> chosen;
  for (const Node& item : together.children) {
    const size_t index = find_choice(item.single_text(path), names, "axis", item.place_of(path));
    if (study.parameters[index].role == Role::setting) {
      item.refuse(
          path,
          names[index] +
              " is a setting, which takes one value, and only axes can be linked; leave it out");
    }
    if (!chosen.insert(index).second)
      item.refuse(path, names[index] + " is named twice; keep only one");
  }
  std::vector<std::string> linked;
  const auto is_summed_over = [&](size_t index) { return study.parameters[index].is_summed_over; };
  for (const size_t index : chosen) {
    if (is_summed_over(index) && !std::ranges::all_of(chosen, is_summed_over)) {
      together.refuse(path, fmt::format("{} cannot be linked with these, because results are "
                                        "summed or worked out along it; leave it out",
                                        names[index]));
    }
    linked.push_back(names[index]);
  }
  return linked;
}

void check_linked_axes(const Sweep& sweep) {
  std::vector<const Axis*> axes;
  for (const std::string& name : sweep.together) {
    axes.push_back(&sweep.values_of(name));
    if (axes.back()->size() == axes[0]->size()) continue;
    sweep.refuse("together", fmt::format("linked axes need equal lengths, but {} has a length of "
                                         "{} and {} of {}; give each a value for every point",
                                         axes[0]->name(), with_commas(axes[0]->size()), name,
                                         with_commas(axes.back()->size())));
  }
  if (axes.empty() || !std::ranges::all_of(axes, &Axis::is_listed))
    return;  // a range never repeats

  const auto compare = [&](int64_t one, int64_t other) {
    for (const Axis* axis : axes) {
      if (const auto order = axis->value(one) <=> axis->value(other); order != 0) return order;
    }
    return std::strong_ordering::equal;
  };
  std::vector<int64_t> order(axes[0]->size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order,
                           [&](int64_t one, int64_t other) { return compare(one, other) < 0; });
  const auto repeat = std::ranges::adjacent_find(
      order, [&](int64_t one, int64_t other) { return compare(one, other) == 0; });
  if (repeat == order.end()) return;
  std::string values;
  for (const Axis* axis : axes)
    values += fmt::format(" {}={}", axis->name(), label_of(axis->value(repeat[0])));
  sweep.refuse("together",
               fmt::format("the combination{} is repeated, as points {} and {}; keep only one",
                           values, repeat[0], repeat[1]));
}

}  // namespace parlour::config
