#include "engine/compute/progress_meter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "engine/estimate/stretches.hpp"
#include "journal/shards.hpp"
#include "system/log.hpp"

namespace parlour {

ProgressLine::~ProgressLine() { log::status(""); }

void ProgressLine::show(const std::string& name, double share, const std::string& details) {
  log::progress(name, share, details);
  const std::string state =
      fmt::format("{:4.1f}%{}{}", 100 * share, details.empty() ? "" : ", ", details);
  const int width = log::status_width();
  const double seconds = since_start_.seconds();
  if (seconds >= next_line_at_) {
    next_line_at_ = seconds + std::clamp(seconds / 2, 20.0, 600.0);
    (width > 0 ? log::debug : log::info)(fmt::format("{}: {}", name, state));
  }
  if (width == 0) return;
  constexpr int bar_length = 20;
  const std::string filled(static_cast<size_t>(share * bar_length), '#');
  log::status(fmt::format("{} [{:<{}}] {}", name, filled, bar_length, state).substr(0, width));
}

WritingMeter::WritingMeter(const Path& output, const JournalIndex& journals, int64_t sweeps)
    : name_("writing " + output.string()) {
  for (int64_t sweep = 0; sweep < sweeps; ++sweep)
    all_ += journals.bytes_of_chunks(sweep) + bytes_as_slow_as_a_sweep;
}

void WritingMeter::add_chunks(std::span<const BlockChunk> chunks) {
  for (const BlockChunk& each : chunks) done_ += static_cast<double>(each.chunk.bytes.size());
}

void WritingMeter::show() {
  const std::unique_lock lock(showing_, std::try_to_lock);
  if (!lock || since_shown_.seconds() < 0.1) return;
  since_shown_ = Stopwatch();
  line_.show(name_, std::min(done_ / all_, 0.999), "");
}

ProgressMeter::ProgressMeter(const Job& job, const std::vector<SavedBlocks>& saved,
                             const Schedule& schedule)
    : job_(job),
      saved_(saved),
      schedule_(schedule),
      weights_before_batch_(saved.size()),
      weights_(saved.size()) {}

void ProgressMeter::show(std::span<const double> weights, bool ends_batch) {
  int64_t busiest = sweep_;
  double most_gained = 0;
  for (int64_t sweep = 0; sweep < std::ssize(weights); ++sweep) {
    const double now = weights_before_batch_[sweep] + weights[sweep];
    const double gained = now - std::exchange(weights_[sweep], now);
    if (gained <= most_gained) continue;
    most_gained = gained;
    busiest = sweep;
  }
  if (ends_batch) weights_before_batch_ = weights_;
  if (since_shown_.seconds() < 0.09 || busiest < 0) return;
  since_shown_ = Stopwatch();
  if (busiest != sweep_) turn_to(busiest);
  show_sweep();
}

void ProgressMeter::turn_to(int64_t sweep) {
  sweep_ = sweep;
  weight_at_turn_ = weights_[sweep];
  since_turn_ = Stopwatch();
  weight_in_all_ = 0;
  weight_saved_ = 0;
  if (schedule_.settled(sweep)) return;
  sample_stretches(blocks_due(job_.header, sweep), [&](int64_t round, double stands_for) {
    const int64_t block = block_of(share_of(job_.header), sweep, round);
    const double weight = job_.sweeps[sweep].plan->weight(block) * stands_for;
    weight_in_all_ += weight;
    if (saved_[sweep].is_whole(block)) weight_saved_ += weight;
  });
}

void ProgressMeter::show_sweep() {
  const PlannedSweep& planned = job_.sweeps[sweep_];
  // Nobody knows how many samples the open points will need.
  if (const std::optional<Schedule::Settled> settled = schedule_.settled(sweep_)) {
    const double share = static_cast<double>(settled->points) / static_cast<double>(settled->of);
    return line_.show(planned.sweep.name, share,
                      fmt::format("{} of {} points are settled", with_commas(settled->points),
                                  with_commas(settled->of)));
  }
  const double share = std::clamp((weight_saved_ + weights_[sweep_]) / weight_in_all_, 0.0, 0.999);
  const double pace = (weights_[sweep_] - weight_at_turn_) / weight_in_all_ / since_turn_.seconds();
  std::string details;
  if (pace > 0) {
    const auto shards = static_cast<double>(share_of(job_.header).count);
    details = fmt::format("{} {}/s, {} left", rough_count(pace * planned.plan->items() / shards),
                          planned.sweep.study->item, rough_time((1 - share) / pace));
  }
  line_.show(planned.sweep.name, share, details);
}

}  // namespace parlour
