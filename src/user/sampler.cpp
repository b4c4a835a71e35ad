// The function only writes each observation to its place in a batch. Checking and adding them up
// are then tight loops of their own.
#include "user/sampler.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace parlour::user {
namespace {

constexpr int64_t unset = std::numeric_limits<int64_t>::min();

// Limits lie within 2^62 of 0, so a value is outside them just when a difference has its top bit.
bool are_all_within(std::span<const int64_t> values, Limits limits) {
  const auto least = static_cast<uint64_t>(limits.least);
  const auto most = static_cast<uint64_t>(limits.most);
  uint64_t signs = 0;
  for (const uint64_t value : values) signs |= (value - least) | (most - value);
  return signs >> 63 == 0;
}

}  // namespace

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
      check_batch();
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

void Sampler::check_batch() {
  for (size_t i = 0; i < sums.size(); ++i) {
    const detail::SetDataset& dataset = declared_.datasets[i];
    const std::span<const int64_t> values = observations_of(i);
    if (are_all_within(values, dataset.limits)) continue;
    for (playing_ = 0; playing_ < count_; ++playing_) {
      if (values[playing_] == unset) refuse_unset(dataset);
      require_within(dataset, values[playing_]);
    }
  }
}

void Sampler::tally_batch() {
  for (size_t i = 0; i < layout_.places.size(); ++i) {
    const auto [offset, own_values] = layout_.places[i];
    int64_t* const counts = &cells[offset];
    for (const int64_t value : observations_of(declared_.histograms[i].dataset))
      ++counts[std::clamp(value, own_values.begin, own_values.end - 1) - own_values.begin];
  }
  for (size_t i = 0; i < sums.size(); ++i) {
    const std::span<int64_t> values = observations_of(i);
    uint64_t sum = 0;
    uint64_t squares = 0;
    uint64_t all_bits = 0;
    for (const uint64_t value : values) {
      sum += value;
      squares += uint64_t{static_cast<uint32_t>(value)} * static_cast<uint32_t>(value);
      all_bits |= value;
    }
    if (all_bits >> 28 == 0) {  // and so a batch's squares fit 64 bits
      sums[i].values += sum;
      sums[i].squares += squares;
    } else {
      for (const int64_t value : values) {
        sums[i].values += value;
        sums[i].squares += int128_t{value} * value;
      }
    }
    std::ranges::fill(values, unset);
  }
}

}  // namespace parlour::user
