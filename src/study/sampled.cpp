#include "study/sampled.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "core/parallel.hpp"

namespace parlour {
namespace {

std::optional<Ladder> ladder_of(const Sweep& sweep, const SampleCut& cut) {
  if (!has_precision(sweep)) {
    if (find_named(sweep.settings, sampling::precision_of) == nullptr) return std::nullopt;
    sweep.refuse(sampling::precision_of,
                 "no precision is asked for; add precision or absolute_precision");
  }
  for (const Dataset& dataset : sweep.study->datasets) {
    if (!is_by_sample(*sweep.study, dataset) || !sweep.stores(dataset.name)) continue;
    sweep.refuse("store", fmt::format("{} has a value for each {}, and under a precision points "
                                      "differ in how many they get; take it out of `store`",
                                      dataset.name, sweep.study->sample));
  }
  const std::string judged = Precision(sweep).dataset();
  if (!sweep.stores(judged)) {
    sweep.refuse(sampling::precision_of,
                 fmt::format("{} is not stored; add it to `store`", judged));
  }
  return Ladder(samples_per_point(sweep), cut.samples_in_block);
}

void subtract(const Totals& some, Totals& all) {
  for (const auto& [name, tally] : some.tallies()) {
    for (auto [key, values] : tally.lists) {
      for (int64_t& value : values) value = -value;
      all.add(name, key, values);
    }
  }
}

// Gives all the bits that any of them has.
template <class Count>
int64_t copy_counts(std::span<const int64_t> counts, Count* __restrict copies) {
  int64_t bits = 0;
  for (const int64_t count : counts) {
    *copies++ = static_cast<Count>(count);
    bits |= count;
  }
  return bits;
}

}  // namespace

Shape shape_with_samples(const Sweep& sweep) {
  Shape shape = sweep.shape();
  shape.push_back(samples_per_point(sweep));
  if (size_of(shape)) return shape;
  const std::string& item = sweep.study->item;
  sweep.refuse(item,
               fmt::format("the sweep has 2^63 {0} or more in all; use fewer {0} or points", item));
}

int64_t samples_at(const Sweep& sweep, const Stored& stored, int64_t point) {
  return sweep.stores("samples") ? stored.whole("samples", point) : samples_per_point(sweep);
}

SampledPlan::SampledPlan(const Sweep& sweep, const SampleCut& cut,
                         std::vector<Axis> tally_dimensions)
    : sweep_(sweep),
      samples_(samples_per_point(sweep)),
      tally_dimensions_(std::move(tally_dimensions)),
      blocks_(cut.blocks),
      ladder_(ladder_of(sweep, cut)),
      precision_(ladder_ ? std::optional(Precision(sweep)) : std::nullopt),
      holds_whole_points_(!ladder_ && blocks_.tile_size() >= samples_),
      point_groups_(sweep.shape(),
                    holds_whole_points_ ? blocks_.tile_size() / samples_ : cut.most_points) {}

std::vector<Axis> SampledPlan::dimensions(const Totals& /*totals*/) const {
  std::vector<Axis> scales = tally_dimensions_;
  scales.push_back(Axis::counting(sweep_.study->sample, samples_));
  return scales;
}

int64_t SampledPlan::values_per_point(std::string_view dataset) const {
  int64_t values = 1;
  for (const std::string& name : sweep_.study->dataset(dataset).dimensions) {
    if (const Axis* dimension = find_named(tally_dimensions_, name)) values *= dimension->size();
  }
  return values;
}

int64_t SampledPlan::chunk_size(std::string_view dataset) const {
  if (is_by_sample(*sweep_.study, sweep_.study->dataset(dataset))) return blocks_.tile_size();
  const int64_t points = point_groups_.tile_size();
  const int64_t values = values_per_point(dataset);
  return points > 1 ? points * values : std::min(values, usual_chunk_size);
}

double SampledPlan::items() const {
  return static_cast<double>(sweep_.points()) * static_cast<double>(samples_);
}

Plan::Memory SampledPlan::memory() const {
  double block = kernel_bytes();
  for (const Dataset& dataset : sweep_.study->datasets) {
    if (is_by_sample(*sweep_.study, dataset) && sweep_.stores(dataset.name))
      block += 4 * static_cast<double>(blocks_.tile_size());
  }
  const double group = tally_bytes() * static_cast<double>(point_groups_.tile_size());
  const double buffers = 24.0 * usual_chunk_size;
  if (holds_whole_points_) return {block + group + buffers, 0};
  const double marks =
      ladder_ ? static_cast<double>(blocks()) / 3 : 0;  // of the blocks that are passed over
  return {block + tally_bytes(),
          tally_bytes() * static_cast<double>(sweep_.points()) + buffers + marks};
}

int64_t SampledPlan::blocks() const {
  if (!ladder_) return blocks_.count();
  return checked_product(sweep_.points(), ladder_->slices()).value_or(largest_int64);
}

int64_t SampledPlan::blocks_per_point() const {
  return holds_whole_points_ ? 0 : blocks() / sweep_.points();
}

Slab SampledPlan::slab_of(int64_t block) const {
  if (!ladder_) return blocks_.slab(block);
  const int64_t point = block / ladder_->slices();
  return {{point, point + 1}, ladder_->samples_of(block % ladder_->slices())};
}

double SampledPlan::weight(int64_t block) const {
  const auto [points, samples] = slab_of(block);
  return static_cast<double>(points.size()) *
         nanoseconds(points.begin + points.size() / 2, samples.size());
}

void SampledPlan::compute(int64_t block, BlockOutput& output) const {
  const auto [points, samples] = slab_of(block);
  if (holds_whole_points_ && output.twin() != nullptr)
    return copy_points_from_twin(sweep_, points, output);
  SampleValues values;
  for (const Dataset& dataset : sweep_.study->datasets) {
    if (is_by_sample(*sweep_.study, dataset) && sweep_.stores(dataset.name))
      values[dataset.name].resize(points.size() * samples.size());
  }
  Totals of_whole_points;
  Totals& totals = holds_whole_points_ ? of_whole_points : output.totals;

  std::vector<Stretch> stretches;
  std::vector<Stretch> counted_twice;
  for (int64_t i = 0; i < points.size(); ++i) {
    Stretch stretch{points.begin + i, samples, i * samples.size()};
    if (const std::optional<EarlierPoint> earlier = output.earlier(stretch.point))
      take_earlier(*earlier, stretch, totals, values, counted_twice);
    if (stretch.samples.size() > 0) stretches.push_back(stretch);
  }
  tally(stretches, totals, values, output);
  if (!counted_twice.empty()) {
    Totals excess;
    tally(counted_twice, excess, values, output);
    subtract(excess, totals);
  }

  for (const auto& [dataset, list] : values)
    output.put(dataset, points.begin * samples_ + samples.begin, list);
  if (holds_whole_points_) put_points(points, totals, output);
}

void SampledPlan::finish(const Totals& totals, Output& output) const {
  if (holds_whole_points_) return;
  for_each_in_parallel(point_groups_.count(), [&](int64_t group) {
    put_points(point_groups_.range(group), totals, output);
  });
}

void SampledPlan::put_unfinished(int64_t block, bool is_saved, Output& output) const {
  const Range points = slab_of(block).rows;
  if (!is_saved) return put_points(points, Totals(), output);
  const std::vector<int64_t> samples(points.size(), samples_);
  output.put("samples", points.begin, samples);
}

void SampledPlan::put_points(Range points, const Totals& totals, Output& output) const {
  put_tallies(points, totals, output);
  for (const std::string& dataset : sweep_.study->parameter(sampling::precision_of).words) {
    if (sweep_.stores(dataset)) put_estimates(dataset, points, totals, output);
  }
  if (!sweep_.stores("samples")) return;
  std::vector<int64_t> samples;
  for (int64_t point = points.begin; point < points.end; ++point)
    samples.push_back(samples_tallied(totals, point));
  output.put("samples", points.begin, samples);
  if (!ladder_) return;
  std::vector<int8_t> met;
  for (int64_t point = points.begin; point < points.end; ++point)
    met.push_back(shortfall(judged_moments(totals, point), point) <= 1 ? 1 : 0);
  output.put("precision_met", points.begin, met);
}

CountLists SampledPlan::count_lists(std::string_view name, int64_t length) const {
  // A block's first and last keys are partly unused, so it should have several.
  const int64_t together = holds_whole_points_ ? point_groups_.tile_size() / 16 : 1;
  const auto points = static_cast<uint64_t>(std::clamp<int64_t>(together, 1, 1024));
  return {name, length, static_cast<int>(std::bit_width(points)) - 1};
}

void SampledPlan::put_lists(std::string_view dataset, const CountLists& lists, Range points,
                            const Totals& totals, Output& output, int64_t first) const {
  if (!sweep_.stores(dataset)) return;
  const int64_t cells = values_per_point(dataset);
  const auto put_if_all_fit = [&]<class Count>(std::vector<Count> values) {
    int64_t bits = 0;
    for (int64_t i = 0; i < points.size(); ++i) {
      const std::span<const int64_t> list = lists.of(totals, points.begin + i);
      if (!list.empty()) bits |= copy_counts(list.subspan(first, cells), &values[i * cells]);
    }
    const bool all_fit = static_cast<Count>(bits) == bits;
    if (all_fit) output.put(dataset, points.begin * cells, values);
    return all_fit;
  };
  // With few samples, storing the lists is much of the work, and bytes are the cheapest to store.
  if (samples_ <= INT8_MAX && put_if_all_fit(std::vector<int8_t>(points.size() * cells))) return;
  put_if_all_fit(std::vector<int64_t>(points.size() * cells));
}

}  // namespace parlour
