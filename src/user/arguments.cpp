#include "user/arguments.hpp"

#include <algorithm>

namespace parlour::user {
namespace {

// It refers to the value.
detail::Argument argument_of(const Value& value) {
  if (const auto* number = std::get_if<Fraction>(&value))
    return {.number = {number->numerator, number->denominator}};
  if (const auto* word = std::get_if<std::string>(&value)) return {.word = *word};
  return {.set = std::get<NumberSet>(value)};
}

const Progression* wholes_along(const Axis& axis) {
  const Progression* steps = axis.progression();
  return axis.size() > 1 && steps != nullptr && steps->denominator == 1 ? steps : nullptr;
}

}  // namespace

const std::vector<std::vector<Value>>& ArgumentTables::tables() const {
  std::call_once(once_, [this] {
    constexpr int64_t longest_kept = 1 << 16;
    for (const std::string& name : declared_.parameters) {
      const Axis& axis = sweep_.values_of(name);
      std::vector<Value>& table = tables_.emplace_back();
      if (axis.size() > longest_kept || wholes_along(axis) != nullptr) continue;
      for (int64_t i = 0; i < axis.size(); ++i) table.push_back(axis.value(i));
    }
  });
  return tables_;
}

Arguments::Arguments(const ArgumentTables& shared) : arguments_(shared.tables().size()) {
  const Sweep& sweep = shared.sweep_;
  for (size_t i = 0; i < arguments_.size(); ++i) {
    const Axis& axis = sweep.values_of(shared.declared_.parameters[i]);
    const std::vector<Value>& table = shared.tables()[i];
    if (axis.size() == 1) {
      arguments_[i] = argument_of(table[0]);
    } else {
      varying_.push_back(
          {&axis, &arguments_[i], table, wholes_along(axis), axis.size(), sweep.stride_of(axis)});
    }
  }
  std::ranges::sort(varying_, {}, &Varying::stride);
  for (size_t i = 1; i < varying_.size(); ++i)
    varying_[i - 1].ends_a_dimension = varying_[i].stride > varying_[i - 1].stride;
}

void Arguments::load_value(Varying& each) {
  if (each.table.empty()) each.held = each.axis->value(each.index);
  *each.argument = argument_of(each.table.empty() ? each.held : each.table[each.index]);
}

void Arguments::jump_to(int64_t point) {
  for (Varying& each : varying_) {
    each.index = point / each.stride % each.size;
    load(each);
  }
  next_point_ = point + 1;
}

}  // namespace parlour::user
