#include "study/precision.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "study/sampling.hpp"

namespace parlour {

Margin margin_of(const Chance& chance) {
  return {chance.value, (chance.high95 - chance.low95) / 2};
}

Margin margin_of(const Mean& mean, int64_t count, double unseen_distance) {
  // Up to about 16 sightings of a rare value leave the error below this floor. With fewer than
  // that, an interval from the error alone covers the truth less than 93% of the time.
  const double floor = 8 * unseen_distance / static_cast<double>(count);
  const double from_error = 1.96 * mean.standard_error;
  return {mean.value, from_error < floor ? floor : from_error};
}

Precision::Precision(const Sweep& sweep)
    : dataset_(sweep.values_of(sampling::precision_of).text(0)),
      relative_(sweep.setting(sampling::precision)),
      absolute_(sweep.setting(sampling::absolute_precision)) {}

double Precision::shortfall(const Margin& margin) const {
  const double allowed =
      std::max(relative_.nearest_double() * std::abs(margin.estimate), absolute_.nearest_double());
  return std::isnan(margin.half_width) || allowed == 0 ? INFINITY : margin.half_width / allowed;
}

std::optional<Precision> Precision::beyond(const Precision& other) const {
  Precision rest = *this;
  if (dataset_ != other.dataset_) return rest;
  if (relative_ <= other.relative_) rest.relative_ = {0};
  if (absolute_ <= other.absolute_) rest.absolute_ = {0};
  if (rest.relative_ == Fraction{0} && rest.absolute_ == Fraction{0}) return std::nullopt;
  return rest;
}

// Four rungs to each doubling, from 2,048 on. A rung has 16 slices or more, so that threads share
// it, but no more than 4,096, so that a far cap costs little to keep track of.
Ladder::Ladder(int64_t most_samples, int64_t samples_in_block) {
  int64_t samples = 0;
  int64_t slices = 0;
  while (samples < most_samples) {
    const auto power = static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(samples)));
    const int64_t step = samples == 0 ? first_rung : std::max(power / 4, first_rung / 2);
    const int64_t wanted =
        std::max(std::min(std::max(step / 16, first_rung), samples_in_block), step / 4096);
    const int64_t slice_size = divide_up(wanted, alignment) * alignment;
    const Range added{samples, std::min(samples + step, most_samples)};
    rungs_.push_back({added, {slices, slices + divide_up(added.size(), slice_size)}, slice_size});
    samples = added.end;
    slices = rungs_.back().slices.end;
  }
}

int Ladder::rung_that_holds(int64_t samples) const {
  const auto is_lower = [&](const Rung& rung) { return rung.samples.end < samples; };
  return static_cast<int>(std::ranges::partition_point(rungs_, is_lower) - rungs_.begin());
}

int Ladder::rung_of(int64_t slice) const {
  const auto is_lower = [&](const Rung& rung) { return rung.slices.end <= slice; };
  return static_cast<int>(std::ranges::partition_point(rungs_, is_lower) - rungs_.begin());
}

Range Ladder::samples_of(int64_t slice) const {
  const Rung& rung = rungs_[rung_of(slice)];
  const int64_t first = rung.samples.begin + (slice - rung.slices.begin) * rung.slice_size;
  return {first, std::min(first + rung.slice_size, rung.samples.end)};
}

}  // namespace parlour
