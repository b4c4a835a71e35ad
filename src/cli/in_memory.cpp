#include "cli/in_memory.hpp"

#include <fmt/format.h>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "system/machine.hpp"

namespace parlour::cli {
namespace {

double loaded_bytes(Type type, int64_t values) {
  constexpr double python_text_bytes = 72;  // a short str, and the pointer to it
  return static_cast<double>(values) * (type == Type::text ? python_text_bytes : width_of(type));
}

double loaded_bytes(const PlannedSweep& planned) {
  double bytes = planned.plan->long_table().file_bytes;
  for (const Array& array : planned.layout.arrays)
    bytes += loaded_bytes(array.declared->type, array.size());
  for (const Axis& axis : planned.layout.dimensions) {
    const bool is_numeric = axis.kind() == Kind::whole || axis.kind() == Kind::fraction;
    bytes += loaded_bytes(is_numeric ? Type::float64 : Type::text, axis.size());
  }
  return bytes;
}

}  // namespace

void require_room_to_load(const Job& job) {
  double bytes = 0;
  for (const PlannedSweep& planned : job.sweeps) bytes += loaded_bytes(planned);
  constexpr double share_for_values = 0.8;  // the caller needs some memory of its own
  const double room = share_for_values * usable_memory();
  if (bytes <= room) return;
  throw BadInput(fmt::format(
      "the result would take {} in memory, and there is room for {}; store less, or compute it "
      "into a file with parlour.run, whose values are read only as they are used",
      rough_bytes(bytes), rough_bytes(room)));
}

}  // namespace parlour::cli
