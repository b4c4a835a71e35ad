#include "engine/estimate/pilot.hpp"

#include <algorithm>
#include <cmath>

#include "core/parallel.hpp"
#include "core/stopwatch.hpp"
#include "engine/compute/block_run.hpp"
#include "engine/estimate/stretches.hpp"
#include "journal/shards.hpp"

namespace parlour {
namespace {

constexpr int64_t most_pilot_points = 64;
constexpr double seconds_for_all_points = 2;

struct OutOfPatience : std::exception {};

// Of that many times the samples, if they were like these.
Moments repeated(Moments moments, int64_t times) {
  moments.count *= times;
  moments.sum *= times;
  moments.sum_of_squares *= times;
  return moments;
}

class PointPilot {
 public:
  PointPilot(const PlannedSweep& planned, int64_t point)
      : planned_(planned), ladder_(*planned.ladder()), point_(point) {}

  Estimate run(double seconds, const StopCheck& check_stop) {
    const OnOneThread alone;  // so that its clock sees all of the work
    const Stopwatch clock(CLOCK_THREAD_CPUTIME_ID);
    BlockRun run(
        planned_, [](int64_t, const Chunk&) {},
        [&](double /*share*/) {
          check_stop();
          if (clock.seconds() > 2 * seconds_for_all_points) throw OutOfPatience();
        });
    int64_t known = 0;
    if (const std::optional<EarlierPoint> earlier = run.earlier(point_))
      known = samples_at(*earlier->sweep, *earlier->stored, earlier->point);

    bool is_settled = false;
    for (int64_t slice = 0; !is_settled && (samples_ <= known || clock.seconds() < seconds);
         ++slice) {
      try {
        planned_.plan->compute(point_ * ladder_.slices() + slice, run);
      } catch (const OutOfPatience&) {
        return {.items = Bounds::at_least(static_cast<double>(ladder_.samples_at(0))),
                .blocks = ladder_.slices_up_to(0),
                .seconds_in_blocks = Bounds::at_least(clock.seconds()),
                .longest_block_seconds = Bounds::at_least(0)};
      }
      samples_ = ladder_.samples_of(slice).end;
      if (samples_ < known || samples_ < ladder_.samples_at(ladder_.rung_of(slice))) continue;
      is_settled = slice + 1 == ladder_.slices() || shortfall(moments_in(run.totals)) <= 1;
    }

    const int reached = ladder_.rung_that_holds(samples_);
    const auto [soonest, latest] =
        is_settled ? std::pair(reached, reached) : last_rungs(moments_in(run.totals));
    const Bounds samples{static_cast<double>(ladder_.samples_at(soonest)),
                         static_cast<double>(ladder_.samples_at(latest))};
    if (samples_ == known) return {samples, ladder_.slices_up_to(latest)};
    const double seconds_each = clock.seconds() / static_cast<double>(samples_ - known);
    const Range last_slice = ladder_.samples_of(ladder_.slices_up_to(latest) - 1);
    return {samples, ladder_.slices_up_to(latest),
            (samples + Bounds::about(-static_cast<double>(known))) * seconds_each,
            Bounds::about(seconds_each * static_cast<double>(last_slice.size()))};
  }

 private:
  Moments moments_in(const Totals& totals) const {
    return planned_.sampled()->judged_moments(totals, point_);
  }
  double shortfall(const Moments& moments) const {
    return planned_.sampled()->shortfall(moments, point_);
  }

  // Where the point would stop if its later samples were like these.
  int last_rung(const Moments& moments) const {
    int rung = ladder_.rung_that_holds(samples_);
    while (rung + 1 < ladder_.rungs() &&
           !(shortfall(repeated(moments, ladder_.samples_at(rung) / samples_)) <= 1)) {
      ++rung;
    }
    return rung;
  }

  // The soonest and the latest that it may stop. They differ where an event or a value is so rare
  // that the trial says little of it.
  std::pair<int, int> last_rungs(const Moments& moments) const {
    const int if_alike = last_rung(moments);
    const bool is_chance = moments.sum == moments.sum_of_squares;
    if (is_chance && moments.count > 0) {
      const auto with_chance = [&](double chance) {
        Moments other = moments;
        other.sum = static_cast<int64_t>(chance * static_cast<double>(moments.count));
        other.sum_of_squares = other.sum;
        return last_rung(other);
      };
      const Chance chance = chance_of(static_cast<int64_t>(moments.sum), moments.count);
      return std::minmax({if_alike, with_chance(chance.low95), with_chance(chance.high95)});
    }
    // A mean's margin may be its floor, and then allows for values that were not seen.
    const auto cap = static_cast<double>(samples_per_point(planned_.sweep));
    const double wanted = static_cast<double>(samples_) * std::pow(shortfall(moments), 2);
    const int if_seen = ladder_.rung_that_holds(static_cast<int64_t>(std::min(wanted, cap)));
    return {if_alike, std::max(if_alike, if_seen)};
  }

  const PlannedSweep& planned_;
  const Ladder& ladder_;
  int64_t point_;
  int64_t samples_ = 0;  // that have been tallied
};

}  // namespace

Estimate run_pilot(const Job& job, int64_t sweep, const StopCheck& check_stop) {
  const PlannedSweep& planned = job.sweeps[sweep];
  const int64_t points = blocks_due(job.header, sweep) / planned.blocks_together();
  if (points == 0) return {};
  const double seconds =
      seconds_for_all_points / static_cast<double>(std::min(points, most_pilot_points));
  Estimate all;
  const auto add_point = [&](int64_t round, double stands_for) {
    if (all.seconds_in_blocks.is_lower_bound()) return;
    const int64_t point = block_of(share_of(job.header), sweep, round);
    const Estimate one = PointPilot(planned, point).run(seconds, check_stop);
    all.items += one.items * stands_for;
    all.blocks += one.blocks * static_cast<int64_t>(stands_for);
    all.seconds_in_blocks += one.seconds_in_blocks * stands_for;
    all.longest_block_seconds = greater_of(all.longest_block_seconds, one.longest_block_seconds);
  };
  sample_stretches(points, add_point, most_pilot_points);
  return all;
}

}  // namespace parlour
