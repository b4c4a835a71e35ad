#include "engine/estimate/footprint.hpp"

namespace parlour {
namespace {

constexpr double program_bytes = 25e6;
constexpr double compressor_bytes = 1e6;

}  // namespace

double raw_bytes(Type type, int64_t values) {
  constexpr double text_bytes = 40;
  return static_cast<double>(values) * (type == Type::text ? text_bytes : width_of(type));
}

double raw_bytes(const PlannedSweep& planned) {
  double bytes = planned.plan->long_table().file_bytes;
  for (const Array& array : planned.layout.arrays) {
    bytes += raw_bytes(array.declared->type, array.size());
  }
  for (const Axis& axis : planned.layout.dimensions) {
    bytes += raw_bytes(axis.kind() == Kind::whole ? Type::int64 : Type::text, axis.size());
  }
  return bytes;
}

double listed_values(const Sweep& sweep) {
  double values = 0;
  for (const Axis& axis : sweep.axes) {
    if (axis.is_listed()) values += static_cast<double>(axis.size());
  }
  return values;
}

double memory_held(const PlannedSweep& planned) {
  constexpr double bytes_of_any_sweep = 15e3;
  constexpr double bytes_of_a_listed_value = 240;  // at the peak, as the config is read
  return bytes_of_any_sweep + bytes_of_a_listed_value * listed_values(planned.sweep) +
         planned.plan->memory().shared;
}

double memory_needed(const PlannedSweep& planned) {
  return program_bytes + memory_held(planned) + planned.plan->memory().block + compressor_bytes;
}

// A plan knows only its largest block, and the others may need far less.
Bounds peak_memory(const PlannedSweep& planned, int64_t blocks_at_once) {
  const Bounds always = Bounds::about(program_bytes + memory_held(planned));
  if (blocks_at_once == 0) return always;
  const double usual = planned.plan->memory().block;
  const std::optional<double> after_search = planned.plan->most_bytes_of_a_search();
  const double each = after_search.value_or(usual) + compressor_bytes;
  return always + Bounds{after_search ? 0 : usual, each * static_cast<double>(blocks_at_once)};
}

}  // namespace parlour
