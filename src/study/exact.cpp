#include "study/exact.hpp"

#include <algorithm>
#include <numeric>

namespace parlour {

Table ExactPlan::findings(const Stored& stored, const Totals& /*totals*/) const {
  std::vector<std::string> shown;
  for (const Dataset& dataset : sweep_.study->datasets) {
    if (sweep_.stores(dataset.name) && sweep_.dimensions_of(dataset) == sweep_.dimensions())
      shown.push_back(dataset.name);
  }
  return point_findings(sweep_, stored, shown);
}

WholePointsPlan::WholePointsPlan(const Sweep& sweep, Tiling blocks)
    : ExactPlan(sweep), blocks_(std::move(blocks)) {
  for (const Dataset& dataset : sweep.study->datasets) {
    if (!sweep.stores(dataset.name) || !is_column(sweep, dataset)) continue;
    stored_columns_.push_back(&dataset);
    text_columns_ += dataset.type == Type::text ? 1 : 0;
  }
}

int64_t WholePointsPlan::chunk_size(std::string_view dataset) const {
  if (sweep_.study->dataset(dataset).type == Type::text) return usual_chunk_size;
  const Columns columns(sweep_, {}, dimensions({}));
  return blocks_.tile_size() * columns.width_of(sweep_.study->dataset(dataset));
}

// Each value is held once in its column, and about once more while it is compressed.
Plan::Memory WholePointsPlan::memory() const {
  auto values = static_cast<double>(blocks_.tile_size());  // the numbers of the points
  const Columns columns(sweep_, {}, dimensions({}));
  for (const Dataset* dataset : stored_columns_)
    values += static_cast<double>(blocks_.tile_size() * columns.width_of(*dataset));
  constexpr double bytes_for_a_text = 150;
  return {.block = 16 * values,
          .shared = bytes_for_a_text * text_columns_ * static_cast<double>(sweep_.points())};
}

double WholePointsPlan::weight(int64_t block) const {
  const Range points = blocks_.range(block);
  const int64_t samples = std::min<int64_t>(points.size(), 5);
  double sum = 0;
  for (int64_t i = 0; i < samples; ++i)
    sum += nanoseconds(points.begin + points.size() * (2 * i + 1) / (2 * samples));
  return sum * static_cast<double>(points.size()) / static_cast<double>(samples);
}

void WholePointsPlan::compute(int64_t block, BlockOutput& output) const {
  const Range points = blocks_.range(block);
  if (copies_twin() && output.twin() != nullptr)
    return copy_points_from_twin(sweep_, points, output);
  Columns columns(sweep_, points, dimensions({}));
  std::vector<int64_t> unsolved(points.size());
  std::iota(unsolved.begin(), unsolved.end(), points.begin);
  const auto take_earlier = [&](int64_t point) {
    const std::optional<EarlierPoint> earlier = output.earlier(point);
    if (!earlier) return false;
    for (const Dataset* dataset : stored_columns_) columns.copy(*dataset, *earlier, point);
    return true;
  };
  if (output.has_earlier()) std::erase_if(unsolved, take_earlier);
  if (!unsolved.empty()) solve({unsolved, output}, columns);
  columns.move_texts_to(output.totals);
  columns.put(output);
}

void WholePointsPlan::finish(const Totals& totals, Output& output) const {
  if (text_columns_ == 0) return;
  Columns columns(sweep_, {0, sweep_.points()}, {});
  columns.take_texts_from(totals);
  columns.put(output);
}

void PointsInPartsPlan::compute(int64_t block, BlockOutput& output) const {
  Work work = work_of(block);
  const auto take_earlier = [&](int64_t point) {
    const std::optional<EarlierPoint> earlier = output.earlier(point);
    if (earlier && work.part == 0) restore(*earlier, point, output.totals);
    return earlier.has_value();
  };
  if (output.has_earlier()) std::erase_if(work.points, take_earlier);
  if (!work.points.empty()) solve({work.points, output}, block, output.totals);
}

void PointsInPartsPlan::finish(const Totals& totals, Output& output) const {
  Columns columns(sweep_, {0, sweep_.points()}, dimensions(totals));
  fill(totals, columns);
  columns.put(output);
}

int64_t PartsOfPoints::point_of(int64_t block) const {
  return std::ranges::upper_bound(first_blocks_, block) - first_blocks_.begin() - 1;
}

}  // namespace parlour
