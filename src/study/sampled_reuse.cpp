// The part of SampledPlan that carries on from the points of earlier results.
#include <algorithm>

#include "study/sampled.hpp"
#include "study/subsamples.hpp"

namespace parlour {

double SampledPlan::share_saved_by(const EarlierPoint& earlier, int64_t point) const {
  const int64_t known = samples_at(*earlier.sweep, *earlier.stored, earlier.point);
  if (known == 0 || known > samples_ || !earlier.notes->at(gaps_note, earlier.point).empty())
    return 0;
  if (ladder_ && !fails_lower_rungs(earlier, point, known)) return 0;
  const Restoring how = restoring(earlier, point);
  if (how == Restoring::impossible) return 0;
  if (how == Restoring::for_no_more_samples && !stops_at(earlier, point, known)) return 0;
  return static_cast<double>(known) / static_cast<double>(samples_);
}

// The ladder goes on from an earlier tally, so a fresh run must not have stopped short of it.
bool SampledPlan::fails_lower_rungs(const EarlierPoint& earlier, int64_t point,
                                    int64_t known) const {
  // A sweep with no precision has failed one of 0 at every rung.
  const std::optional<Precision> untested = precision_->beyond(Precision(*earlier.sweep));
  if (!untested || known <= Ladder::first_rung) return true;
  const std::string& dataset = untested->dataset();
  if (!earlier.may_infer || (!is_chance(dataset) && histogram_of_mean().empty())) return false;

  const double estimate = earlier.real(dataset);
  std::optional<Spread> spread;
  if (!is_chance(dataset)) spread.emplace(earlier.wholes(histogram_of_mean()));
  const auto best_margin_after = [&](int64_t samples) {
    return spread ? best_early_margin(*spread, unseen_distance(point, estimate), samples)
                  : best_early_margin(estimate, samples);
  };
  for (int rung = ladder_->rung_that_holds(known); rung-- > 0;) {
    if (untested->shortfall(best_margin_after(ladder_->samples_at(rung))) <= 1) return false;
  }
  return true;
}

bool SampledPlan::stops_at(const EarlierPoint& earlier, int64_t point, int64_t known) const {
  if (known == samples_) return true;
  return ladder_ && known == ladder_->samples_at(ladder_->rung_that_holds(known)) &&
         meets_precision(earlier, point);
}

bool SampledPlan::meets_precision(const EarlierPoint& earlier, int64_t point) const {
  Totals totals;
  restore_estimates(earlier, point, totals);
  return shortfall(judged_moments(totals, point), point) <= 1;
}

// A point's first block brings in the whole of its earlier tally, and every block leaves out the
// samples that this covers. Kernels begin only at aligned samples, so a few may be tallied again.
void SampledPlan::take_earlier(const EarlierPoint& earlier, Stretch& stretch, Totals& totals,
                               SampleValues& values, std::vector<Stretch>& counted_twice) const {
  const int64_t known = samples_at(*earlier.sweep, *earlier.stored, earlier.point);
  Range& samples = stretch.samples;
  if (samples.begin == 0) restore(earlier, stretch.point, totals);
  const Range covered{samples.begin, std::min(known, samples.end)};
  if (covered.size() <= 0) return;
  for (auto& [dataset, list] : values) {
    const int64_t first = earlier.positions_in(dataset).begin;
    const std::vector<int64_t> old =
        earlier.stored->wholes(dataset, {first + covered.begin, first + covered.end});
    std::ranges::copy(old, list.begin() + stretch.offset);
  }
  const int64_t aligned =
      std::max(covered.end / Ladder::alignment * Ladder::alignment, samples.begin);
  const int64_t first_left = covered.end == samples.end ? samples.end : aligned;
  stretch.offset += first_left - samples.begin;
  samples.begin = first_left;
  if (first_left < covered.end)
    counted_twice.push_back({stretch.point, {first_left, covered.end}, stretch.offset});
}

void SampledPlan::restore_list(std::string_view dataset, const CountLists& lists,
                               const EarlierPoint& earlier, int64_t point, Totals& totals) const {
  if (!sweep_.stores(dataset)) return;
  std::vector<int64_t> list = earlier.wholes(dataset);
  list.resize(lists.length());
  lists.add(list, point, totals);
}

}  // namespace parlour
