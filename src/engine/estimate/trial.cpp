// A short block is simply computed. A long one is cut short, and its cost comes from its miniature
// if the plan has one, or else from its pace. Where there is neither, the figure is a bound.
#include "engine/estimate/trial.hpp"

#include "core/parallel.hpp"
#include "core/stopwatch.hpp"
#include "engine/compute/block_run.hpp"
#include "engine/estimate/footprint.hpp"
#include "engine/estimate/forecast.hpp"

namespace parlour {
namespace {

constexpr double patience_with_a_block = 3;
constexpr double patience_with_a_miniature = 10;
constexpr double patience_with_tables = 15;

struct CutShort : std::exception {};

// Runs work on this thread, and cuts it short once it is clear that it will outlast the patience.
class TrialRun : public BlockRun {
 public:
  struct Put {
    double values = 0;
    double bytes = 0;
  };

  TrialRun(const PlannedSweep& planned, double patience, const StopCheck& check_stop)
      : BlockRun(
            planned,
            [this](int64_t array, const Chunk& chunk) {
              puts[array].bytes += static_cast<double>(chunk.bytes.size());
            },
            [this](double share_done) { take_share(share_done); }),
        puts(planned.layout.arrays.size()),
        arrays_(planned.layout.arrays),
        patience_(patience),
        check_stop_(check_stop) {}

  void put(std::string_view dataset, int64_t first, Values values) override {
    BlockRun::put(dataset, first, values);
    const auto array = std::ranges::find(arrays_, dataset, &Array::name);
    if (array == arrays_.end()) return;
    puts[array - arrays_.begin()].values += static_cast<double>(size_of(values));
  }

  template <class Work>
  Timed time(const Work& work) {
    const OnOneThread alone;  // so that its clock sees all of the work
    check_stop_();
    try {
      work();
    } catch (const CutShort&) {
      const std::optional<double> whole = forecast_.seconds();
      return {whole ? Bounds::about(*whole) : Bounds::at_least(seconds_so_far())};
    }
    return {Bounds::about(seconds_so_far()), true};
  }

  double seconds_so_far() const { return clock_.seconds(); }

  std::vector<Put> puts;  // by array

 private:
  void take_share(double share_done) {
    check_stop_();
    const double seconds = seconds_so_far();
    forecast_.note(seconds, share_done);
    // A steady pace over a tiny share may still be that of a set-up. An early one may be that of
    // touching new memory, which can be several times slower than the work itself.
    constexpr double most_slowing = 5;
    const bool is_known_long =
        share_done > 0.02 && forecast_.seconds().value_or(0) > most_slowing * patience_;
    if (is_known_long || seconds > patience_) throw CutShort();
  }

  const std::vector<Array>& arrays_;
  double patience_;
  const StopCheck& check_stop_;
  Stopwatch clock_{CLOCK_THREAD_CPUTIME_ID};
  Forecast forecast_;
};

double weight_of_all_blocks(const Plan& plan) {
  double weight = 0;
  for (int64_t block = 0; block < plan.blocks(); ++block) weight += plan.weight(block);
  return weight;
}

// The largest that takes about half a second.
std::optional<Sweep> miniature_of(const PlannedSweep& planned, int64_t block) {
  constexpr double most_nanoseconds = 5e8;
  for (double scale = 0.8; scale > 1e-9; scale *= 0.8) {
    std::optional<Sweep> sweep = planned.plan->miniature(block, scale);
    if (!sweep) break;
    if (weight_of_all_blocks(*sweep->study->plan(*sweep)) <= most_nanoseconds) return sweep;
  }
  return std::nullopt;
}

struct Scaled {
  Bounds seconds;
  std::vector<TrialRun::Put> puts;
};

// The block's time by its miniature, and what that put.
std::optional<Scaled> try_miniature(const PlannedSweep& planned, int64_t block,
                                    const StopCheck& check_stop) {
  const std::optional<Sweep> sweep = miniature_of(planned, block);
  if (!sweep) return std::nullopt;
  const PlannedSweep small(*sweep);
  TrialRun run(small, patience_with_a_miniature, check_stop);
  const Timed timed = run.time([&] {
    for (int64_t each = 0; each < small.plan->blocks(); ++each) small.plan->compute(each, run);
  });
  // Further than this, the weights were not checked, and larger tables only miss the cache more.
  constexpr double greatest_ratio = 1000;
  const double ratio = planned.plan->weight(block) / weight_of_all_blocks(*small.plan);
  const Bounds seconds = timed.seconds * ratio;
  return Scaled{ratio > greatest_ratio ? Bounds::at_least(seconds.low) : seconds, run.puts};
}

// Of a block that did not end. It is taken to hold an equal part of each dataset.
Bounds bytes_of_long_block(const PlannedSweep& planned, const std::vector<TrialRun::Put>& puts,
                           bool are_typical) {
  Bounds bytes;
  for (size_t i = 0; i < puts.size(); ++i) {
    const Array& array = planned.layout.arrays[i];
    const double raw = raw_bytes(array.declared->type, array.size());
    if (puts[i].values > 0) {
      const double alike = puts[i].bytes / puts[i].values * static_cast<double>(array.size());
      bytes += {alike, are_typical ? alike : std::max(alike, raw)};
    } else if (!may_come_from_totals(planned, array)) {
      bytes += {0, raw};
    }
  }
  return bytes * (1 / static_cast<double>(planned.plan->blocks()));
}

void count_totals(const Totals& totals, BlockCost& cost) {
  for (const auto& [name, tally] : totals.tallies()) {
    for (const auto& [key, values] : tally.lists) {
      if (!cost.first_total) cost.first_total = {name, key};
      cost.filled_totals += static_cast<double>(std::ssize(values) - std::ranges::count(values, 0));
    }
  }
}

}  // namespace

Timed try_shared_tables(const PlannedSweep& planned, const StopCheck& check_stop) {
  TrialRun run(planned, patience_with_tables, check_stop);
  return run.time([&] { planned.plan->build_shared_tables(run); });
}

BlockCost try_block(const PlannedSweep& planned, int64_t block, const StopCheck& check_stop) {
  TrialRun run(planned, patience_with_a_block, check_stop);
  BlockCost cost{run.time([&] { planned.plan->compute(block, run); })};
  const double seconds_spent = run.seconds_so_far();
  count_totals(run.totals, cost);

  std::vector<TrialRun::Put> puts = run.puts;
  if (cost.time.has_ended) {
    for (const TrialRun::Put& put : puts) cost.bytes += Bounds::about(put.bytes);
  } else if (const std::optional<Scaled> scaled = try_miniature(planned, block, check_stop)) {
    puts = scaled->puts;
    cost.bytes = bytes_of_long_block(planned, puts, true);
    cost.time.seconds = greater_of(scaled->seconds, Bounds::about(seconds_spent));
    // A miniature reuses nothing.
    if (run.took_earlier()) cost.time.seconds.low = seconds_spent;
  } else {
    cost.bytes = bytes_of_long_block(planned, puts, false);
  }
  for (const TrialRun::Put& put : puts) cost.fills.push_back(put.values > 0);
  return cost;
}

bool may_come_from_totals(const PlannedSweep& planned, const Array& array) {
  return raw_bytes(array.declared->type, array.size()) <= 8 * planned.plan->memory().shared;
}

}  // namespace parlour
