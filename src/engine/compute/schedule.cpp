#include "engine/compute/schedule.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "journal/shards.hpp"

namespace parlour {
namespace {

Stage weighed(Stage stage, const Plan& plan) {
  const std::vector<int64_t> positions = spread_indices(stage.positions, 16);
  for (const int64_t position : positions) {
    stage.nanoseconds += plan.weight(stage.block_at(position)) *
                         static_cast<double>(stage.positions) /
                         static_cast<double>(positions.size());
  }
  return stage;
}

// Ranks add up doubles, which hold the sums of 32-bit pieces exactly.
void add_up(std::vector<Moments>& all, Communicator& ranks) {
  if (ranks.size == 1) return;
  std::vector<double> pieces;
  for (const Moments& moments : all) {
    for (const int128_t number : {int128_t{moments.count}, moments.sum, moments.sum_of_squares,
                                  int128_t{moments.undecided}, int128_t{moments.samples}}) {
      for (int shift = 0; shift < 128; shift += 32)
        pieces.push_back(static_cast<uint32_t>(number >> shift));
    }
  }
  pieces = ranks.sum(std::move(pieces));
  auto piece = pieces.begin();
  const auto next_number = [&] {
    uint128_t number = 0;
    for (int shift = 0; shift < 128; shift += 32)
      number += static_cast<uint128_t>(*piece++) << shift;
    return static_cast<int128_t>(number);
  };
  const auto next_count = [&] { return static_cast<int64_t>(next_number()); };
  for (Moments& moments : all)
    moments = {next_count(), next_number(), next_number(), next_count(), next_count()};
}

}  // namespace

Schedule::Schedule(const Job& job, const std::vector<SavedBlocks>& saved) : job_(job) {
  for (int64_t sweep = 0; sweep < std::ssize(job.sweeps); ++sweep) {
    if (job.sweeps[sweep].ladder() != nullptr) {
      to_settle_[sweep] = points_to_settle(sweep, saved[sweep]);
    } else {
      add_stages(sweep);
    }
  }
}

void Schedule::add_stages(int64_t sweep) {
  const PlannedSweep& planned = job_.sweeps[sweep];
  const Plan& plan = *planned.plan;
  const int64_t slices = planned.sampled() != nullptr ? planned.sampled()->blocks_per_point() : 0;
  if (slices == 0) {
    stages_.push_back(
        weighed({sweep, plan.blocks(), [](int64_t position) { return position; }}, plan));
    return;
  }
  const int64_t points = planned.sweep.points();
  const Stage first =
      weighed({sweep, points, [=](int64_t position) { return position * slices; }}, plan);
  Stage rest = weighed(
      {sweep, plan.blocks() - points,
       [=](int64_t position) { return position % points * slices + 1 + position / points; }},
      plan);
  rest.nanoseconds += first.nanoseconds;
  stages_.insert(stages_.end(), {first, rest});
}

// A rung is begun only once the one below has failed, so any saved block shows how far a point has
// come. A settled point has its last block saved, and lacks others only if they were lost.
Schedule::PointsToSettle Schedule::points_to_settle(int64_t sweep, const SavedBlocks& saved) const {
  const PlannedSweep& planned = job_.sweeps[sweep];
  const Ladder& ladder = *planned.ladder();
  PointsToSettle points;
  for (int64_t point = 0; point < planned.sweep.points(); ++point) {
    const Range blocks{point * ladder.slices(), (point + 1) * ladder.slices()};
    if (!is_due(job_.header, sweep, blocks.begin)) continue;
    ++points.in_all;
    int rung = ladder.rung_of(saved.counted.last_in(blocks).value_or(blocks.begin) - blocks.begin);
    if (const auto earlier = planned.earlier.find(*planned.plan, point)) {
      const int64_t known = samples_at(*earlier->sweep, *earlier->stored, earlier->point);
      rung = std::max(rung, ladder.rung_that_holds(known));
    }
    const int64_t first_block = saved.counted.first_missing_in(blocks);
    if (first_block < blocks.end) points.open.push_back({point, rung, first_block});
  }
  return points;
}

Stage Schedule::next_rungs(int64_t sweep) const {
  const PlannedSweep& planned = job_.sweeps[sweep];
  const Ladder& ladder = *planned.ladder();
  std::vector<int64_t> last_blocks;
  std::vector<int64_t> last_positions;
  int64_t positions = 0;
  for (const auto& [point, rung, first_block] : to_settle_.at(sweep).open) {
    const int64_t end = point * ladder.slices() + ladder.slices_up_to(rung);
    positions += end - first_block;
    last_blocks.push_back(end - 1);
    last_positions.push_back(positions - 1);
  }
  const auto block_at = [last_blocks, last_positions](int64_t position) {
    const auto i = std::ranges::lower_bound(last_positions, position) - last_positions.begin();
    return last_blocks[i] - (last_positions[i] - position);
  };
  return weighed({sweep, positions, block_at}, *planned.plan);
}

std::vector<Stage> Schedule::next_batch() {
  std::vector<Stage> rungs;
  for (const auto& [sweep, points] : to_settle_) {
    if (!points.open.empty()) rungs.push_back(next_rungs(sweep));
  }
  // Dearer work waits until the rungs have grown as dear. Any within a moment's work go together.
  constexpr double a_moment = 1e8;
  const double most =
      rungs.empty() ? INFINITY
                    : 2 * std::ranges::min(rungs, {}, &Stage::nanoseconds).nanoseconds + a_moment;
  const auto is_cheap = [&](const Stage& stage) { return stage.nanoseconds <= most; };

  std::vector<Stage> batch;
  std::ranges::copy_if(stages_, std::back_inserter(batch), is_cheap);
  std::erase_if(stages_, is_cheap);
  for (Stage& stage : rungs) {
    to_settle_.at(stage.sweep).is_in_batch = is_cheap(stage);
    if (is_cheap(stage)) batch.push_back(std::move(stage));
  }
  std::ranges::stable_sort(batch, {}, &Stage::nanoseconds);
  return batch;
}

std::vector<Moments> Schedule::moments_in_batch(const Progress& saved) const {
  std::vector<Moments> moments;
  for (const auto& [sweep, points] : to_settle_) {
    if (!points.is_in_batch) continue;
    const SampledPlan& plan = *job_.sweeps[sweep].sampled();
    for (const OpenPoint& each : points.open)
      moments.push_back(plan.judged_moments(saved.sweeps[sweep].totals, each.point));
  }
  return moments;
}

int64_t Schedule::judge(JournalWriter& journal, Communicator& ranks) {
  // One exchange serves all the sweeps, since each makes every rank wait.
  std::vector<Moments> moments = moments_in_batch(journal.saved());
  add_up(moments, ranks);
  auto next_moments = moments.begin();

  int64_t passed_over = 0;
  for (auto& [sweep, points] : to_settle_) {
    if (!std::exchange(points.is_in_batch, false)) continue;
    const PlannedSweep& planned = job_.sweeps[sweep];
    const Ladder& ladder = *planned.ladder();
    SweepProgress unneeded;
    std::vector<OpenPoint> still_open;
    for (const auto [point, rung, first_block] : points.open) {
      const Range above{point * ladder.slices() + ladder.slices_up_to(rung),
                        (point + 1) * ladder.slices()};
      if (planned.sampled()->shortfall(*next_moments++, point) <= 1) {
        unneeded.blocks.insert(above);
      } else if (above.size() > 0) {
        still_open.push_back({point, rung + 1, above.begin});
      }
    }
    points.open = std::move(still_open);
    passed_over += unneeded.blocks.size();
    if (ranks.is_lead()) journal.add_block(sweep, std::move(unneeded));
  }
  ranks.together([&] { journal.save(); });
  return passed_over;
}

std::optional<Schedule::Settled> Schedule::settled(int64_t sweep) const {
  const auto points = to_settle_.find(sweep);
  if (points == to_settle_.end()) return std::nullopt;
  return Settled{points->second.in_all - std::ssize(points->second.open), points->second.in_all};
}

}  // namespace parlour
