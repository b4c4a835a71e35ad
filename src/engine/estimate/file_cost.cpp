#include "engine/estimate/file_cost.hpp"

#include "core/stopwatch.hpp"
#include "engine/estimate/footprint.hpp"
#include "result/scale.hpp"

namespace parlour {
namespace {

// From a stretch in the middle.
FileCost cost_of_scale(const Dataset& scale, const Axis& axis) {
  if (axis.size() == 0) return {};
  const Tiling chunks = scale_chunks(scale, axis);
  const Range middle = chunks.range((chunks.count() - 1) / 2);
  const double stretches = static_cast<double>(axis.size()) / static_cast<double>(middle.size());
  const Stopwatch processor_time(CLOCK_THREAD_CPUTIME_ID);
  double bytes = raw_bytes(scale.type, middle.size());
  with_scale_values(scale, axis, middle, [&](const Values& values) {
    if (scale.type == Type::text) return;
    make_chunks({scale.name, &scale, scale.dimensions, {axis.size()}, chunks}, middle.begin, values,
                [&](const Chunk& chunk) { bytes = static_cast<double>(chunk.bytes.size()); });
  });
  constexpr double seconds_to_write_text = 1e-7;
  const double writing =
      scale.type == Type::text ? seconds_to_write_text * static_cast<double>(axis.size()) : 0;
  return {0, processor_time.seconds() * stretches + writing, Bounds::about(bytes * stretches)};
}

}  // namespace

FileCost cost_of_config(const Sweep& sweep) {
  const double listed = listed_values(sweep);
  return {2e-6 * listed, 0, Bounds::about(500 + 10 * listed)};
}

FileCost cost_of_layout(const PlannedSweep& planned) {
  const FileCost of_any_dataset{4e-4, 0, Bounds::about(1000)};  // HDF5's own, with the labels
  FileCost cost = of_any_dataset;                               // for the group
  for (const Axis& axis : planned.layout.dimensions) {
    for (const Label& label : labels_of(planned.sweep, axis)) {
      cost += of_any_dataset;
      cost += cost_of_scale(label.dataset, *label.values);
    }
  }
  for (size_t array = 0; array < planned.layout.arrays.size(); ++array) cost += of_any_dataset;
  const Plan::LongTable table = planned.plan->long_table();
  cost += {0, table.seconds, {table.is_upper_bound ? 0 : table.file_bytes, table.file_bytes}};
  return cost;
}

double seconds_to_copy_chunks(const PlannedSweep& planned, double bytes) {
  constexpr double seconds_for_a_chunk = 1.5e-6;
  constexpr double bytes_a_second = 2e9;
  constexpr double bytes_of_a_small_chunk = 100;  // as those of zeros are not stored
  double chunks = 0;
  for (const Array& array : planned.layout.arrays)
    chunks += static_cast<double>(array.chunks.count());
  return seconds_for_a_chunk * std::min(chunks, bytes / bytes_of_a_small_chunk) +
         bytes / bytes_a_second;
}

// They cannot be sampled, so this takes usual figures for each number that is not 0.
FileCost cost_of_summaries(const PlannedSweep& planned, const TriedBlocks* tried) {
  double texts = 0;
  double reals = 0;
  double wholes = 0;
  const std::vector<Array>& arrays = planned.layout.arrays;
  for (size_t i = 0; i < arrays.size(); ++i) {
    if (tried != nullptr && tried->saw_filled(i)) continue;
    if (!may_come_from_totals(planned, arrays[i])) continue;
    const Type type = arrays[i].declared->type;
    const double raw = raw_bytes(type, arrays[i].size());
    if (type == Type::text) {
      texts += raw;
    } else if (type == Type::float64) {
      reals += raw;
    } else {
      wholes += raw;
    }
  }
  const double seconds = 8e-9 * reals + 2e-9 * (texts + wholes);
  const double usual = 0.4 * reals + 0.05 * wholes;
  constexpr double bytes_worth_a_closer_look = 1e4;
  if (usual < bytes_worth_a_closer_look) return {0, seconds, Bounds::about(texts + usual)};

  const bool can_count = tried != nullptr && planned.earlier.empty();
  const double filled = can_count ? tried->filled_totals() : INFINITY;
  if (std::isinf(filled)) return {0, seconds, {texts, texts + usual}};
  const double counted = filled * (reals > wholes ? 6 : 3) + 0.002 * (reals + wholes);
  return {0, seconds, Bounds::about(texts + std::min(usual, counted))};
}

}  // namespace parlour
