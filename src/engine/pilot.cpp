#include "engine/pilot.hpp"

#include <algorithm>

#include "engine/block_run.hpp"
#include "system/stopwatch.hpp"

namespace parlour {
namespace {

constexpr double seconds_for_all_points = 2;

struct OutOfPatience : std::exception {};

Pilot pilot_of_point(const PlannedSweep& planned, int64_t point, double seconds,
                     const StopCheck& check_stop) {
  const SampledPlan& plan = *planned.sampled();
  const Ladder& ladder = *planned.ladder();
  const Stopwatch clock(CLOCK_THREAD_CPUTIME_ID);
  BlockRun run(
      planned, [](int64_t, Chunk&&) {},
      [&](double /*share*/) {
        check_stop();
        if (clock.seconds() > 2 * seconds_for_all_points) throw OutOfPatience();
      });
  int64_t known = 0;
  if (const std::optional<EarlierPoint> earlier = run.earlier(point))
    known = samples_at(*earlier->sweep, *earlier->stored, earlier->point);

  int64_t slice = 0;
  int64_t samples = 0;
  bool is_settled = false;
  double shortfall = 0;
  while (!is_settled && (samples <= known || clock.seconds() < seconds)) {
    try {
      plan.compute(point * ladder.slices() + slice, run);
    } catch (const OutOfPatience&) {
      return {0, clock.seconds(), clock.seconds(), true};
    }
    samples = ladder.samples_of(slice).end;
    shortfall = plan.shortfall(plan.judged_moments(run.totals, point), point);
    const bool is_at_rung = samples >= known && samples == ladder.samples_at(ladder.rung_of(slice));
    ++slice;
    is_settled = (is_at_rung && shortfall <= 1) || slice == ladder.slices();
  }

  const auto cap = static_cast<double>(samples_per_point(planned.sweep));
  const double wanted = std::min(
      static_cast<double>(samples) * std::max(1.0, is_settled ? 1 : shortfall * shortfall), cap);
  const int rung = ladder.rung_that_holds(static_cast<int64_t>(wanted));
  const double seconds_each =
      clock.seconds() / static_cast<double>(std::max<int64_t>(samples - known, 1));
  const auto last_slice =
      static_cast<double>(ladder.samples_of(ladder.slices_up_to(rung) - 1).size());
  return {static_cast<double>(ladder.samples_at(rung)),
          seconds_each * static_cast<double>(ladder.samples_at(rung) - known),
          samples > known ? seconds_each * last_slice : 0};
}

}  // namespace

Pilot run_pilot(const PlannedSweep& planned, const StopCheck& check_stop) {
  constexpr int64_t most_points = 64;
  const int64_t points = planned.sweep.points();
  const int64_t tried = std::min(points, most_points);
  const double stands_for = static_cast<double>(points) / static_cast<double>(tried);
  Pilot all;
  for (int64_t i = 0; i < tried && !all.is_lower_bound; ++i) {
    const int64_t point = tried == points ? i : static_cast<int64_t>(mix(i) % points);
    const Pilot one = pilot_of_point(
        planned, point, seconds_for_all_points / static_cast<double>(tried), check_stop);
    all.samples += one.samples * stands_for;
    all.cpu_seconds += one.cpu_seconds * stands_for;
    all.longest_block_seconds = std::max(all.longest_block_seconds, one.longest_block_seconds);
    all.is_lower_bound = one.is_lower_bound;
  }
  return all;
}

}  // namespace parlour
