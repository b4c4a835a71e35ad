#include "engine/progress_meter.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/estimate.hpp"
#include "journal/shards.hpp"
#include "system/log.hpp"

namespace parlour {

ProgressLine::~ProgressLine() { log::status(""); }

void ProgressLine::show(const std::string& name, double share, const std::string& details) {
  const std::string state = fmt::format("{:4.1f}%{}", 100 * share, details);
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

WritingMeter::WritingMeter(const Path& output, const ChunkIndex& chunks, int64_t sweeps)
    : name_("writing " + output.string()) {
  for (int64_t sweep = 0; sweep < sweeps; ++sweep)
    all_ += chunks.bytes_of(sweep) + bytes_as_slow_as_a_sweep;
}

void WritingMeter::show() {
  if (since_shown_.seconds() < 0.1) return;
  since_shown_ = Stopwatch();
  line_.show(name_, std::min(done_ / all_, 0.999), "");
}

ProgressMeter::ProgressMeter(const Job& job, const std::vector<SavedBlocks>& saved)
    : job_(job), saved_(saved) {
  for (int64_t sweep = 0; sweep < std::ssize(saved); ++sweep) {
    blocks_to_do_.push_back(
        static_cast<double>(blocks_due(job.header, sweep) - saved[sweep].whole_blocks()));
  }
}

void ProgressMeter::turn_to(int64_t sweep, double weight_done) {
  sweep_ = sweep;
  weight_at_turn_ = weight_done;
  since_turn_ = Stopwatch();
  weight_in_all_ = 0;
  weight_saved_ = 0;
  sample_stretches(blocks_due(job_.header, sweep), [&](int64_t round, double stands_for) {
    const int64_t block = block_of(share_of(job_.header), sweep, round);
    const double weight = job_.sweeps[sweep].plan->weight(block) * stands_for;
    weight_in_all_ += weight;
    if (saved_[sweep].is_whole(block)) weight_saved_ += weight;
  });
}

void ProgressMeter::show(std::span<const double> blocks, std::span<const double> weights) {
  int64_t sweep = std::max<int64_t>(sweep_, 0);
  while (sweep < std::ssize(blocks) && blocks[sweep] >= blocks_to_do_[sweep]) ++sweep;
  if (sweep == std::ssize(blocks)) return;
  if (sweep != sweep_) return turn_to(sweep, weights[sweep]);

  const PlannedSweep& planned = job_.sweeps[sweep];
  const double share = std::clamp((weight_saved_ + weights[sweep]) / weight_in_all_, 0.0, 0.999);
  const double pace = (weights[sweep] - weight_at_turn_) / weight_in_all_ / since_turn_.seconds();
  std::string details;
  if (pace > 0) {
    const auto shards = static_cast<double>(share_of(job_.header).count);
    details = fmt::format(", {} {}/s, {} left", rough_count(pace * planned.plan->items() / shards),
                          planned.sweep.study->item, rough_time((1 - share) / pace));
  }
  std::string name = planned.sweep.name;
  if (blocks.size() > 1) name += fmt::format(" ({} of {})", sweep + 1, blocks.size());

  line_.show(name, share, details);
}

}  // namespace parlour
