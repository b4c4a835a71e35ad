#include "study/columns.hpp"

#include <algorithm>

namespace parlour {
namespace {

template <class Number>
void copy_what_fits(const std::vector<Number>& from, std::span<Number> to) {
  std::copy_n(from.begin(), std::min(from.size(), to.size()), to.begin());
}

}  // namespace

bool is_column(const Sweep& sweep, const Dataset& dataset) {
  const std::vector<std::string> of_points = sweep.dimensions();
  std::vector<std::string> dimensions = sweep.dimensions_of(dataset);
  if (dimensions.size() == of_points.size() + 1) dimensions.pop_back();
  return dimensions == of_points;
}

Columns::Columns(const Sweep& sweep, Range points, std::vector<Axis> dimensions)
    : sweep_(sweep), points_(points), dimensions_(std::move(dimensions)) {}

int64_t Columns::width_of(const Dataset& dataset) const {
  const Axis* own = find_named(dimensions_, dataset.dimensions.back());
  return own != nullptr ? own->size() : 1;
}

void Columns::copy(const Dataset& dataset, const EarlierPoint& earlier, int64_t point) {
  const std::string& name = dataset.name;
  if (dataset.type == Type::float64) {
    copy_what_fits(earlier.reals(name), reals(name).list(point));
  } else {
    copy_what_fits(earlier.wholes(name), wholes(name).list(point));
  }
}

void Columns::put(Output& output) const {
  for (const auto& [dataset, filled] : filled_) {
    const auto as_values = [](const auto& values) { return Values(std::span(values)); };
    output.put(dataset, points_.begin * filled.width, std::visit(as_values, filled.values));
  }
}

}  // namespace parlour
