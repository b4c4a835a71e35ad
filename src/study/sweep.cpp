#include "study/sweep.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/errors.hpp"
#include "study/cursors.hpp"
#include "study/named.hpp"
#include "study/sampling.hpp"

namespace parlour {
namespace {

bool begins_a_dimension(const Sweep& sweep, const Axis& axis) {
  return !sweep.is_linked(axis.name()) || axis.name() == sweep.together[0];
}

int64_t index_along(const Sweep& sweep, const Axis& wanted, int64_t point) {
  return wanted.size() == 1 ? 0 : point / sweep.stride_of(wanted) % wanted.size();
}

}  // namespace

const Axis& Sweep::values_of(std::string_view parameter) const {
  if (const Axis* found = find_named(axes, parameter)) return *found;
  if (const Axis* found = find_named(settings, parameter)) return *found;
  return named(later_defaults, parameter);
}

bool Sweep::stores(std::string_view dataset) const {
  const Dataset& declared = study->dataset(dataset);
  if (!declared.needs_axis.empty() && !find_named(axes, declared.needs_axis)) return false;
  if (declared.presence == Presence::with_precision) return has_precision(*this);
  if (declared.presence == Presence::with_uneven_samples)
    return has_precision(*this) || is_unfinished;
  if (is_unfinished && is_by_sample(*study, declared)) return false;
  if (!declared.stored_with.empty()) return stores(declared.stored_with);
  return declared.presence == Presence::always || std::ranges::count(store, dataset) > 0;
}

bool Sweep::is_linked(std::string_view axis_name) const {
  return std::ranges::count(together, axis_name) > 0;
}

std::vector<std::string> Sweep::dimensions() const {
  Dataset of_points;
  for (const Axis& each : axes) of_points.dimensions.push_back(each.name());
  return dimensions_of(of_points);
}

std::vector<std::string> Sweep::dimensions_of(const Dataset& dataset) const {
  std::vector<std::string> names;
  for (const std::string& each : dataset.dimensions) {
    if (find_named(later_defaults, each) != nullptr && find_named(axes, each) == nullptr) continue;
    if (!is_linked(each)) {
      names.push_back(each);
    } else if (std::ranges::count(names, linked_dimension) == 0) {
      names.emplace_back(linked_dimension);
    }
  }
  return names;
}

Shape Sweep::shape() const {
  Shape sizes;
  for (const Axis& each : axes) {
    if (begins_a_dimension(*this, each)) sizes.push_back(each.size());
  }
  return sizes;
}

int64_t Sweep::points() const {
  if (const auto count = size_of(shape())) return *count;
  refuse(std::ranges::max_element(axes, {}, &Axis::size)->name(),
         "the axes have 2^63 combinations or more, too many to count in 64 bits; use fewer values");
}

int64_t Sweep::stride_of(const Axis& wanted) const {
  if (wanted.size() == 1) return largest_int64;
  const Axis& first = is_linked(wanted.name()) ? values_of(together[0]) : wanted;
  int64_t stride = 1;
  for (const Axis* later = &axes.back(); later != &first; --later) {
    if (later->size() > 1 && begins_a_dimension(*this, *later))
      stride = checked_product(stride, later->size()).value_or(largest_int64);
  }
  return stride;
}

int64_t Sweep::index_at(int64_t point, std::string_view axis_name) const {
  return index_along(*this, values_of(axis_name), point);
}

Value Sweep::value_at(int64_t point, std::string_view axis_name) const {
  const Axis& wanted = values_of(axis_name);
  return wanted.value(index_along(*this, wanted, point));
}

std::string Sweep::point_text(int64_t point) const {
  return std::string(PointTexts::of_axes(*this).at(point)).erase(0, 1);
}

StreamKey Sweep::stream_key(int64_t point) const {
  return StreamKey::of(PointTexts::of_streams(*this).at(point));
}

void Sweep::refuse(std::string_view key, std::string_view cause_and_fix) const {
  const auto given = places.find(key);
  throw BadInput(fmt::format("{}: sweep.{}.{}: {}", given == places.end() ? place : given->second,
                             name, key, cause_and_fix));
}

SubGrid::SubGrid(const Sweep& sweep, std::initializer_list<std::string_view> axis_names)
    : shape_(sweep.shape()) {
  const std::vector<std::string> wanted =
      sweep.dimensions_of({.dimensions = {axis_names.begin(), axis_names.end()}});
  for (const std::string& name : sweep.dimensions())
    has_.push_back(std::ranges::count(wanted, name) > 0);
}

SubGrid SubGrid::rest() const {
  SubGrid others = *this;
  others.has_.flip();
  return others;
}

int64_t SubGrid::size() const {
  int64_t combinations = 1;
  for (size_t i = 0; i < shape_.size(); ++i) combinations *= has_[i] ? shape_[i] : 1;
  return combinations;
}

int64_t SubGrid::first_point(int64_t index) const {
  int64_t point = 0;
  int64_t stride = 1;
  for (size_t i = shape_.size(); i-- > 0; stride *= shape_[i]) {
    if (!has_[i]) continue;
    point += index % shape_[i] * stride;
    index /= shape_[i];
  }
  return point;
}

int64_t SubGrid::index_at(int64_t point) const {
  int64_t index = 0;
  int64_t stride = 1;
  for (size_t i = shape_.size(); i-- > 0; point /= shape_[i]) {
    if (!has_[i]) continue;
    index += point % shape_[i] * stride;
    stride *= shape_[i];
  }
  return index;
}

}  // namespace parlour
