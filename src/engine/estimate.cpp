// Blocks are sampled with a chance in proportion to their weight, so the mean of seconds (or bytes)
// for each unit of weight, times the whole weight, is a fair estimate even where weights are rough.
#include "engine/estimate.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "engine/block_run.hpp"
#include "engine/pilot.hpp"
#include "result/scale.hpp"
#include "system/stopwatch.hpp"

namespace parlour {
namespace {

constexpr double text_bytes = 40;
constexpr double seconds_to_write_text = 5e-7;
constexpr double most_table_seconds = 15;

double raw_bytes(Type type, int64_t values) {
  return static_cast<double>(values) * (type == Type::text ? text_bytes : width_of(type));
}

double listed_values(const Sweep& sweep) {
  double values = 0;
  for (const Axis& axis : sweep.axes) {
    if (axis.is_listed()) values += static_cast<double>(axis.size());
  }
  return values;
}

struct CutShort : std::exception {};

struct Cost {
  double seconds = 0;
  double bytes = 0;
  double totals = 0;  // how many of the numbers in its totals are not 0
  std::optional<std::pair<std::string, int64_t>> first_total;  // by its name and key
};

class BlockSampler {
 public:
  BlockSampler(const PlannedSweep& planned, const StopCheck& check_stop)
      : planned_(planned), check_stop_(check_stop) {
    const Plan& plan = *planned.plan;
    sample_stretches(plan.blocks(), [&](int64_t block, double stands_for) {
      const double weight = std::max(plan.weight(block), 1e-300);
      whole_weight_ += weight * stands_for;
      candidates_.push_back({block, weight, whole_weight_});
    });
  }

  Estimate of_all_blocks() {
    if (candidates_.empty()) return {};
    const Stopwatch on_tables(CLOCK_THREAD_CPUTIME_ID);
    BlockRun building(planned_, nullptr, [&](double /*share_done*/) {
      check_stop_();
      if (on_tables.seconds() > most_table_seconds) throw CutShort();
    });
    try {
      planned_.plan->build_shared_tables(building);
    } catch (const CutShort&) {
      return {.cpu_seconds = on_tables.seconds(), .is_lower_bound = true};
    }
    table_seconds_ = on_tables.seconds();
    // The first block may also build tables that all share, so its time counts only once. It is
    // given longer, since a block may store nothing until its end.
    const Stopwatch warming_up(CLOCK_THREAD_CPUTIME_ID);
    const Cost first = cost_of(candidate(0).block, 5);
    double warm_up_seconds = warming_up.seconds();

    const Stopwatch sampling(CLOCK_THREAD_CPUTIME_ID);
    std::map<int64_t, Cost> costs;
    if (is_lower_bound_) costs[candidate(0).block] = first;
    Cost for_each_weight;
    int samples = 0;
    for (; samples < 4 || (samples < 256 && sampling.seconds() < 1.5); ++samples) {
      const Candidate& chosen = candidate(samples);
      const auto [cost, is_new] = costs.try_emplace(chosen.block);
      if (is_new) cost->second = cost_of(chosen.block, 0);
      // One that is dearer than those before may have filled in a table as it went, without
      // saying so, and is timed again.
      const double usual = for_each_weight.seconds / std::max(samples, 1) * chosen.weight;
      if (is_new && samples > 0 && !was_cut_short_ && cost->second.seconds > 2 * usual) {
        warm_up_seconds += std::exchange(cost->second, cost_of(chosen.block, 0)).seconds;
        warm_up_seconds -= cost->second.seconds;
      }
      for_each_weight.seconds += cost->second.seconds / chosen.weight;
      for_each_weight.bytes += cost->second.bytes / chosen.weight;
      for_each_weight.totals += cost->second.totals / chosen.weight;
    }
    totals_ = for_each_weight.totals / samples * whole_weight_;

    const double seconds_for_each_weight = for_each_weight.seconds / samples;
    const double heaviest = std::ranges::max(candidates_, {}, &Candidate::weight).weight;
    const double extra = std::max(0.0, warm_up_seconds - costs[candidate(0).block].seconds);
    return {.cpu_seconds = table_seconds_ + extra + seconds_for_each_weight * whole_weight_,
            .longest_block_seconds = seconds_for_each_weight * heaviest,
            .file_bytes = missed_bytes_ ? first.bytes * static_cast<double>(planned_.plan->blocks())
                                        : for_each_weight.bytes / samples * whole_weight_,
            .is_lower_bound = is_lower_bound_};
  }

  // About how many numbers in the sum of all blocks' totals are not 0; infinite if it cannot tell.
  double filled_totals() {
    if (was_cut_short_ || candidates_.empty()) return INFINITY;
    // Blocks that add to the same totals are neighbours, so a doubling step finds how many they
    // are.
    const int64_t middle = candidate(0).block;
    const auto own = cost_of(middle, 0).first_total;
    const auto shares_totals = [&](int64_t block) {
      return own && block >= 0 && block < planned_.plan->blocks() &&
             cost_of(block, 0).first_total == own;
    };
    int64_t sharing = 1;
    while (shares_totals(middle + sharing) || shares_totals(middle - sharing)) sharing *= 2;
    return totals_ / static_cast<double>(sharing);
  }

  bool saw_filled(int64_t array) const { return filled_.contains(array); }

 private:
  struct Candidate {
    int64_t block;
    double weight;
    double weight_so_far;  // of the blocks that it and the candidates before it stand for
  };

  // Multiples of the golden ratio are evenly spread, however few are taken.
  const Candidate& candidate(int sample) const {
    const double place = std::fmod(0.5 + 0.618033988749895 * sample, 1);
    return *std::ranges::lower_bound(candidates_, place * whole_weight_, {},
                                     &Candidate::weight_so_far);
  }

  // Of the whole block, though it is cut short at 0.3 s unless it will end within `patience`. One
  // that cannot tell how far it has come is given longer, and then counts as the time that it had.
  Cost cost_of(int64_t block, double patience) {
    check_stop_();
    const Stopwatch processor_time(CLOCK_THREAD_CPUTIME_ID);
    double bytes = 0;
    double share = 1;
    BlockRun run(
        planned_,
        [&](int64_t array, Chunk&& chunk) {
          filled_.insert(array);
          bytes += static_cast<double>(chunk.bytes.size());
        },
        [&](double share_done) {
          check_stop_();
          const double seconds = processor_time.seconds();
          if (share_done <= 0) {
            if (seconds < std::max(patience, 1.5)) return;
            is_lower_bound_ = true;
            throw CutShort();
          }
          if (seconds < 0.3 || seconds < patience * share_done) return;
          share = std::min(share_done, 1.0);
          throw CutShort();
        });
    try {
      planned_.plan->compute(block, run);
    } catch (const CutShort&) {
      was_cut_short_ = true;
      if (bytes == 0) missed_bytes_ = true;
    }
    Cost cost{processor_time.seconds() / share, bytes / share};
    for (const auto& [name, tally] : run.totals.tallies()) {
      for (const auto& [key, values] : tally.lists) {
        if (!cost.first_total) cost.first_total = {name, key};
        cost.totals += static_cast<double>(std::ssize(values) - std::ranges::count(values, 0));
      }
    }
    return cost;
  }

  const PlannedSweep& planned_;
  const StopCheck& check_stop_;
  std::vector<Candidate> candidates_;
  double whole_weight_ = 0;
  std::set<int64_t> filled_;
  double table_seconds_ = 0;
  double totals_ = 0;  // of all blocks together
  bool was_cut_short_ = false;
  bool missed_bytes_ = false;
  bool is_lower_bound_ = false;
};

// From a stretch in the middle.
Cost cost_of_scale(const Dataset& scale, const Axis& axis) {
  if (axis.size() == 0) return {};
  const Tiling chunks = scale_chunks(scale, axis);
  const Range middle = chunks.range((chunks.count() - 1) / 2);
  const double stretches = static_cast<double>(axis.size()) / static_cast<double>(middle.size());
  const Stopwatch processor_time(CLOCK_THREAD_CPUTIME_ID);
  double bytes = raw_bytes(scale.type, middle.size());
  with_scale_values(scale, axis, middle, [&](const Values& values) {
    if (scale.type == Type::text) return;
    make_chunks({scale.name, &scale, scale.dimensions, {axis.size()}, chunks}, middle.begin, values,
                [&](Chunk&& chunk) { bytes = static_cast<double>(chunk.bytes.size()); });
  });
  const double writing =
      scale.type == Type::text ? seconds_to_write_text * static_cast<double>(axis.size()) : 0;
  return {processor_time.seconds() * stretches + writing, bytes * stretches};
}

// The datasets that no block fills come from the totals, if those could hold them. They cannot be
// sampled, so this takes usual figures for each number that is not 0.
Cost cost_of_summaries(const PlannedSweep& planned, BlockSampler& sampler) {
  double texts = 0;
  double reals = 0;
  double wholes = 0;
  const std::vector<Array>& arrays = planned.layout.arrays;
  for (int64_t i = 0; i < std::ssize(arrays); ++i) {
    const Type type = arrays[i].declared->type;
    const double raw = raw_bytes(type, arrays[i].size());
    if (sampler.saw_filled(i) || raw > 8 * planned.plan->memory().shared) continue;
    if (type == Type::text) {
      texts += raw;
    } else if (type == Type::float64) {
      reals += raw;
    } else {
      wholes += raw;
    }
  }
  double bytes = 0.4 * reals + 0.05 * wholes;
  constexpr double bytes_worth_a_closer_look = 5e4;
  if (bytes > bytes_worth_a_closer_look && planned.ladder() == nullptr && planned.earlier.empty()) {
    const double filled = sampler.filled_totals() * (reals > wholes ? 6 : 3);
    bytes = std::min(bytes, filled + 0.002 * (reals + wholes));
  }
  return {2e-9 * (texts + reals + wholes), texts + bytes};
}

}  // namespace

Estimate estimate(const PlannedSweep& planned, const StopCheck& check_stop) {
  BlockSampler sampler(planned, check_stop);
  Estimate found;
  if (planned.ladder() != nullptr) {
    const Pilot pilot = run_pilot(planned, check_stop);
    found = {.items = pilot.samples,
             .cpu_seconds = pilot.cpu_seconds,
             .longest_block_seconds = pilot.longest_block_seconds,
             .is_lower_bound = pilot.is_lower_bound};
  } else {
    found = sampler.of_all_blocks();
    found.items = planned.plan->items();
  }
  const auto add = [&](const Cost& cost) {
    found.cpu_seconds += cost.seconds;
    found.serial_seconds += cost.seconds;
    found.file_bytes += cost.bytes;
  };
  const Cost of_any_dataset{4e-4, 1000};  // HDF5's own, with the labels
  add(of_any_dataset);                    // for the group
  for (const Axis& axis : planned.layout.dimensions) {
    for (const Label& label : labels_of(planned.sweep, axis)) {
      add(of_any_dataset);
      add(cost_of_scale(label.dataset, *label.values));
    }
  }
  for (size_t array = 0; array < planned.layout.arrays.size(); ++array) add(of_any_dataset);
  add(cost_of_summaries(planned, sampler));
  constexpr double seconds_to_read_a_value = 2e-6;
  const double listed = listed_values(planned.sweep);
  add({seconds_to_read_a_value * listed, 10 * listed});  // the file keeps the config
  const Plan::LongTable table = planned.plan->long_table();
  add({table.seconds, table.file_bytes});
  return found;
}

double raw_bytes(const PlannedSweep& planned) {
  double bytes = planned.plan->long_table().file_bytes;
  for (const Array& array : planned.layout.arrays) {
    bytes += raw_bytes(array.declared->type, array.size());
  }
  for (const Axis& axis : planned.layout.dimensions) bytes += raw_bytes(Type::text, axis.size());
  return bytes;
}

double memory_held(const PlannedSweep& planned) {
  constexpr double bytes_of_any_sweep = 15e3;
  constexpr double bytes_of_a_listed_value = 240;  // at the peak, as the config is read
  return bytes_of_any_sweep + bytes_of_a_listed_value * listed_values(planned.sweep) +
         planned.plan->memory().shared;
}

double memory_needed(const PlannedSweep& planned, int threads) {
  constexpr double program_bytes = 25e6;
  constexpr double compressor_bytes = 1e6;
  const auto busy = static_cast<double>(std::min<int64_t>(threads, planned.plan->blocks()));
  return program_bytes + memory_held(planned) +
         busy * (planned.plan->memory().block + compressor_bytes);
}

}  // namespace parlour
