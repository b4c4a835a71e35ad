#include "result/scale.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <span>
#include <type_traits>

#include "study/named.hpp"

namespace parlour {
namespace {

std::vector<Dataset> scale_datasets(const Study& study, const Axis& axis) {
  const std::string& name = axis.name();
  Dataset scale{name, Type::text, {name}, name};
  std::ranges::replace(scale.help, '_', ' ');
  if (axis.kind() == Kind::whole) scale.type = Type::int64;
  if (axis.kind() == Kind::fraction) scale.type = Type::float64;

  const Parameter* parameter = find_named(study.parameters, name);
  if (parameter == nullptr) return {scale};
  scale.help = parameter->help;
  scale.units = parameter->units;
  const bool has_twins = axis.has_twin_doubles();
  std::vector<Dataset> datasets{scale};
  if (!parameter->exact_parts && !has_twins) return datasets;
  for (const std::string part : {"numerator", "denominator"}) {
    datasets.push_back({.name = fmt::format("{}_{}", name, part),
                        .dimensions = {name},
                        .help = fmt::format("{} of the {}", part, name),
                        .is_coordinate = has_twins,
                        .is_in_digests = parameter->exact_parts});
  }
  return datasets;
}

// The sums wrap round, since a step may be wider than the values.
template <class Whole>
void give_evenly_spaced(int64_t first, int64_t step, int64_t count,
                        const std::function<void(const Values&)>& take) {
  using Bits = std::make_unsigned_t<Whole>;
  const auto values = std::make_unique_for_overwrite<Whole[]>(count);
  auto next = static_cast<Bits>(first);
  for (int64_t i = 0; i < count; ++i, next += static_cast<Bits>(step)) {
    values[i] = static_cast<Whole>(next);
  }
  take(std::span<const Whole>(values.get(), count));
}

}  // namespace

std::vector<Label> labels_of(const Sweep& sweep, const Axis& dimension) {
  std::vector<Label> labels;
  for (Dataset& dataset : scale_datasets(*sweep.study, dimension))
    labels.push_back({std::move(dataset), &dimension});
  if (dimension.name() != linked_dimension) return labels;
  for (const std::string& name : sweep.together) {
    const Axis& axis = sweep.values_of(name);
    for (Dataset& dataset : scale_datasets(*sweep.study, axis)) {
      dataset.dimensions = {dimension.name()};
      dataset.is_coordinate |= dataset.name == name;
      labels.push_back({std::move(dataset), &axis});
    }
  }
  return labels;
}

Tiling scale_chunks(const Dataset& scale, const Axis& axis) {
  return {{axis.size()}, scale.type == Type::text ? 4096 : Plan::usual_chunk_size};
}

void with_scale_values(const Dataset& scale, const Axis& axis, Range positions,
                       const std::function<void(const Values&)>& take) {
  const auto give = [&](const auto& value_at) {
    std::vector<decltype(value_at(0))> values(positions.size());
    for (int64_t i = 0; i < positions.size(); ++i) values[i] = value_at(positions.begin + i);
    take(values);
  };
  const Progression* steps = axis.progression();
  if (scale.type == Type::text) {
    give([&](int64_t i) { return axis.text(i); });
  } else if (scale.type == Type::float64) {
    give([&](int64_t i) { return axis.fraction(i).nearest_double(); });
  } else if (scale.name == axis.name() + "_denominator") {
    give([&](int64_t i) { return axis.fraction(i).denominator; });
  } else if (steps != nullptr && steps->denominator == 1) {
    // The one kind of axis that can have billions of values. Narrow ones are cheaper to store.
    const int64_t first = axis.whole(positions.begin);
    const auto ends = {first, axis.whole(positions.end - 1)};
    if (std::min(ends) < 0 || std::max(ends) > largest_int32) {
      give_evenly_spaced<int64_t>(first, steps->step, positions.size(), take);
    } else {
      give_evenly_spaced<int32_t>(first, steps->step, positions.size(), take);
    }
  } else {
    give([&](int64_t i) { return axis.fraction(i).numerator; });
  }
}

}  // namespace parlour
