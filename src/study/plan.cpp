#include "study/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace parlour {
namespace {

std::string cell_text(const Dataset& dataset, const Stored& stored, int64_t point) {
  if (dataset.type == Type::text) return shortened_list(stored.text(dataset.name, point));
  if (dataset.type == Type::float64) return fmt::format("{:.6g}", stored.real(dataset.name, point));
  return with_commas(stored.whole(dataset.name, point));
}

}  // namespace

std::optional<std::string> Plan::why_not_reusable(const Sweep& earlier, const Sweep& ours) const {
  for (const Dataset& dataset : ours.study->datasets) {
    if (dataset.is_optional() && ours.stores(dataset.name) && !earlier.stores(dataset.name)) {
      return "it does not store " + dataset.name;
    }
  }
  return std::nullopt;
}

Sweep sweep_of_point(const Sweep& sweep, int64_t point, const Axis& other) {
  Sweep narrowed = sweep;
  narrowed.together.clear();
  for (Axis& axis : narrowed.axes) {
    axis = axis.name() == other.name()
               ? other
               : Axis(axis.name(), axis.kind(), {sweep.value_at(point, axis.name())});
  }
  return narrowed;
}

Sweep scaled_point(const Sweep& sweep, int64_t point, AxisKey<int64_t> key, double scale) {
  const double scaled = std::ceil(scale * static_cast<double>(sweep.at(key, point)));
  const Progression value{.first = static_cast<int64_t>(scaled)};
  return sweep_of_point(sweep, point, Axis(std::string(key.name), Kind::whole, value, 1));
}

void copy_points_from_twin(const Sweep& sweep, Range points, BlockOutput& output) {
  for (const Dataset& dataset : sweep.study->datasets) {
    if (!sweep.stores(dataset.name)) continue;
    const int64_t each = output.twin()->size(dataset.name) / sweep.points();
    output.copy_from_twin(dataset.name, {points.begin * each, points.end * each});
  }
}

std::optional<std::string> other_axis(std::string_view axis, const Sweep& earlier,
                                      const Sweep& ours) {
  if (earlier.values_of(axis) == ours.values_of(axis)) return std::nullopt;
  return fmt::format("its values of {} differ, and each follows from the smaller ones", axis);
}

Table point_findings(const Sweep& sweep, const Stored& stored,
                     const std::vector<std::string>& datasets) {
  std::vector<std::string> varying;
  for (const Axis& axis : sweep.axes) {
    if (axis.size() > 1) varying.push_back(axis.name());
  }
  Table table{varying, {}, sweep.points()};
  table.header.insert(table.header.end(), datasets.begin(), datasets.end());

  for (const int64_t point : spread_indices(sweep.points(), 8)) {
    std::vector<std::string>& cells = table.rows.emplace_back();
    for (const std::string& axis : varying) cells.push_back(label_of(sweep.value_at(point, axis)));
    for (const std::string& name : datasets) {
      cells.push_back(cell_text(sweep.study->dataset(name), stored, point));
    }
  }
  return table;
}

}  // namespace parlour
