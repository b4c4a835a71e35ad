// The blocks are put in order of weight, and a few are tried. Each of the others is taken to be
// like the nearest of those: it has the same bytes, and the same time for each unit of weight. So
// the weights need only be rough, and a few heavy blocks say nothing about many light ones.
#include "engine/estimate/tried_blocks.hpp"

#include "core/parallel.hpp"
#include "core/stopwatch.hpp"
#include "engine/estimate/footprint.hpp"
#include "engine/estimate/stretches.hpp"
#include "engine/room.hpp"
#include "journal/shards.hpp"

#include <mutex>

namespace parlour {

TriedBlocks::TriedBlocks(const Job& job, int64_t sweep, int threads, const StopCheck& check_stop)
    : planned_(job.sweeps[sweep]), check_stop_(check_stop) {
  sample_stretches(blocks_due(job.header, sweep), [&](int64_t round, double stands_for) {
    const int64_t block = block_of(share_of(job.header), sweep, round);
    candidates_.push_back({block, std::max(planned_.plan->weight(block), 1.0), stands_for});
  });
  if (candidates_.empty()) return;
  std::ranges::stable_sort(candidates_, {}, &Candidate::weight);

  const Timed tables = try_shared_tables(planned_, check_stop);
  if (!tables.has_ended) {
    seconds = Bounds::at_least(tables.seconds.low);
    longest_seconds = Bounds::at_least(0);
    bytes = {0, raw_bytes(planned_)};
    return;
  }
  seconds = tables.seconds;

  try_some();
  for (size_t i = 0; i < candidates_.size(); ++i) {
    const size_t nearest = nearest_tried(i);
    const BlockCost& cost = tried_.at(nearest);
    const Bounds each = cost.time.seconds * (candidates_[i].weight / candidates_[nearest].weight);
    seconds += each * candidates_[i].stands_for;
    // As if a share of 1 / most_gain were serial.
    const double serial = 1 / std::max(planned_.plan->most_gain(candidates_[i].block), 1.0);
    longest_seconds = greater_of(longest_seconds, each * (serial + (1 - serial) / threads));
    bytes += cost.bytes * candidates_[i].stands_for;
    totals_ += cost.filled_totals * candidates_[i].stands_for;
  }
}

// Half the trials go by weight, for the time, and half by number, for the bytes.
void TriedBlocks::try_some() {
  double all_weight = 0;
  double all_blocks = 0;
  for (const Candidate& each : candidates_) {
    all_weight += each.weight * each.stands_for;
    all_blocks += each.stands_for;
  }
  std::vector<double> ends;  // of each candidate's part of 0 to 1
  double end = 0;
  for (const Candidate& each : candidates_) {
    end += each.stands_for * (each.weight / all_weight + 1 / all_blocks) / 2;
    ends.push_back(end);
  }

  std::vector<size_t> drawn;
  for (int draw = 0; draw < 256; ++draw) {
    // Multiples of the golden ratio are evenly spread, however few are taken.
    const double place = std::fmod(0.8 + 0.618033988749895 * draw, 1);
    const size_t chosen = std::ranges::lower_bound(ends, place * end) - ends.begin();
    if (std::ranges::count(drawn, chosen) == 0) drawn.push_back(chosen);
  }

  const Stopwatch clock(CLOCK_PROCESS_CPUTIME_ID);
  std::mutex noting;
  const int64_t at_once = std::max<int64_t>(blocks_in_memory(*planned_.plan), 1);
  for_each_in_parallel(std::ssize(drawn), at_once, [&](int64_t draw) {
    if (draw > 0 && clock.seconds() > (draw < 4 ? 8 : 1.5)) return;
    BlockCost cost = try_block(planned_, candidates_[drawn[draw]].block, check_stop_);
    const std::lock_guard lock(noting);
    tried_[drawn[draw]] = std::move(cost);
  });
}

size_t TriedBlocks::nearest_tried(size_t candidate) const {
  const auto above = tried_.lower_bound(candidate);
  if (above == tried_.begin()) return above->first;
  const size_t lower = std::prev(above)->first;
  if (above == tried_.end()) return lower;
  const size_t upper = above->first;
  const auto distance = [&](size_t from, size_t to) {
    return std::pair(candidates_[to].weight / candidates_[from].weight, to - from);
  };
  return distance(lower, candidate) < distance(candidate, upper) ? lower : upper;
}

bool TriedBlocks::saw_filled(size_t array) const {
  return std::ranges::any_of(tried_, [&](const auto& each) { return each.second.fills[array]; });
}

double TriedBlocks::filled_totals() const {
  if (candidates_.empty()) return 0;
  const auto is_long = [](const auto& each) { return !each.second.time.has_ended; };
  if (tried_.empty() || std::ranges::any_of(tried_, is_long)) return INFINITY;

  // Blocks that add to the same totals are neighbours, so a doubling step finds how many they are.
  const size_t middle = nearest_tried(candidates_.size() / 2);
  const auto& own = tried_.at(middle).first_total;
  const int64_t blocks = planned_.plan->blocks();
  const auto shares_totals = [&](int64_t step) {
    const int64_t block = candidates_[middle].block + step;
    return own && block >= 0 && block < blocks &&
           try_block(planned_, block, check_stop_).first_total == own;
  };
  int64_t sharing = 1;
  while (shares_totals(sharing) || shares_totals(-sharing)) sharing *= 2;

  // A shard has only some of those.
  double due = 0;
  for (const Candidate& each : candidates_) due += each.stands_for;
  return totals_ / std::max(1.0, static_cast<double>(sharing) * due / static_cast<double>(blocks));
}

}  // namespace parlour
