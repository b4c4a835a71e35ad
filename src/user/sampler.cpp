// The function only writes each observation to its place in a batch. Checking and adding them up
// are then tight loops of their own.
#include "user/sampler.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace parlour::user {

CellLayout::CellLayout(const Sweep& sweep, const detail::Declaration& declared) {
  const std::vector<Axis> scales = declared.scales(sweep);
  for (const detail::Histogram& histogram : declared.histograms) {
    const Axis& scale = scales[histogram.dimension];
    places.push_back({cells, {scale.whole(0), scale.whole(0) + scale.size()}});
    cells += scale.size();
  }
}

Sampler::Sampler(const Sweep& sweep, const detail::Declaration& declared,
                 const ArgumentTables& tables, const CellLayout& layout, const Poll& poll)
    : Caller(poll),
      sums(declared.datasets.size()),
      cells(layout.cells),
      sweep_(sweep),
      declared_(declared),
      layout_(layout),
      arguments_(tables),
      streams_(PointTexts::of_streams(sweep)),
      observations_(sums.size() * detail::Access::most_in_a_batch, unset) {
  detail::Access::connect(given_, declared, arguments_.by_handle(), *this);
}

bool Sampler::play(int64_t point, Range& samples) {
  arguments_.move_to(point);
  const StreamKey key = StreamKey::of(streams_.at(point));
  try {
    while (samples.size() > 0) {
      count_ = static_cast<uint32_t>(std::min<int64_t>(samples.size(), batch_size_));
      detail::Access::begin_batch(given_, key, samples.begin, observations_.data());
      declared_.play_batch(given_, playing_, count_);
      require_no_stop();
      tally_batch();
      samples.begin += count_;
      if (is_out_of_time()) return false;
      batch_size_ = std::min<uint32_t>(16 * batch_size_, detail::Access::most_in_a_batch);
    }
  } catch (...) {
    rethrow_at(fmt::format("{} at {}, sample {}", sweep_.study->name, sweep_.point_text(point),
                           samples.begin + playing_));
  }
  return true;
}

std::span<int64_t> Sampler::observations_of(size_t dataset) {
  return std::span(observations_).subspan(dataset * detail::Access::most_in_a_batch, count_);
}

void Sampler::tally_batch() {
  for (size_t i = 0; i < layout_.places.size(); ++i) {
    const auto [offset, own_values] = layout_.places[i];
    int64_t* const counts = &cells[offset];
    const auto first = static_cast<uint64_t>(own_values.begin);
    const auto last_cell = static_cast<uint64_t>(own_values.size() - 1);
#pragma GCC unroll 4
    for (const int64_t value : observations_of(declared_.histograms[i].dataset)) {
      uint64_t cell = value - first;
      if (cell > last_cell) [[unlikely]]
        cell = value < own_values.begin ? 0 : last_cell;
      ++counts[cell];
    }
  }
  for (size_t i = 0; i < sums.size(); ++i) {
    const detail::SetDataset& dataset = declared_.datasets[i];
    const std::span<int64_t> values = observations_of(i);
    if (take_batch(values, dataset.limits, sums[i])) continue;
    for (playing_ = 0; values[playing_] != unset; ++playing_)
      require_within(dataset, values[playing_]);
    refuse_unset(dataset);
  }
}

}  // namespace parlour::user
