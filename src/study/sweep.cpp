#include "study/sweep.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/errors.hpp"
#include "study/named.hpp"

namespace parlour {

const Axis& Sweep::values_of(std::string_view parameter) const {
  if (const Axis* found = find_named(axes, parameter)) return *found;
  if (const Axis* found = find_named(settings, parameter)) return *found;
  return named(later_defaults, parameter);
}

bool Sweep::stores(std::string_view dataset) const {
  const Dataset& declared = study->dataset(dataset);
  if (!declared.needs_axis.empty() && !find_named(axes, declared.needs_axis)) return false;
  if (!declared.stored_with.empty()) return stores(declared.stored_with);
  return declared.presence == Presence::always || std::ranges::count(store, dataset) > 0;
}

std::vector<std::string> Sweep::dimensions_of(const Dataset& dataset) const {
  std::vector<std::string> dimensions = dataset.dimensions;
  for (const Axis& later : later_defaults) {
    if (find_named(axes, later.name()) == nullptr) std::erase(dimensions, later.name());
  }
  return dimensions;
}

Shape Sweep::shape() const {
  Shape sizes;
  for (const Axis& each : axes) sizes.push_back(each.size());
  return sizes;
}

int64_t Sweep::points() const {
  if (const auto count = size_of(shape())) return *count;
  refuse(std::ranges::max_element(axes, {}, &Axis::size)->name(),
         "the axes have 2^63 combinations or more, too many to count in 64 bits; use fewer values");
}

int64_t Sweep::index_at(int64_t point, std::string_view axis_name) const {
  const Axis& wanted = values_of(axis_name);
  if (wanted.size() == 1) return 0;
  for (const Axis* later = &axes.back(); later != &wanted; --later) point /= later->size();
  return point % wanted.size();
}

Value Sweep::value_at(int64_t point, std::string_view axis_name) const {
  return values_of(axis_name).value(index_at(point, axis_name));
}

std::string Sweep::point_text(int64_t point) const {
  std::string text;
  for (const Axis& each : axes) {
    const Value value = value_at(point, each.name());
    const Axis* later_default = find_named(later_defaults, each.name());
    if (later_default != nullptr && later_default->value(0) == value) continue;
    if (!text.empty()) text += ' ';
    text.append(each.name()).append("=").append(text_of(value));
  }
  return text;
}

StreamKey Sweep::stream_key(int64_t point) const {
  return StreamKey::of(fmt::format("{} seed={} {}", study->name, seed, point_text(point)));
}

void Sweep::refuse(std::string_view key, std::string_view cause_and_fix) const {
  const auto given = places.find(key);
  throw BadInput(fmt::format("{}: sweep.{}.{}: {}", given == places.end() ? place : given->second,
                             name, key, cause_and_fix));
}

}  // namespace parlour
