// The part of SampledPlan that turns tallies into estimates, judges them and reports them.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "study/sampled.hpp"

namespace parlour {
namespace {

// Names the points that stopped at the cap.
std::string unmet_note(const Sweep& sweep, const Stored& stored) {
  constexpr size_t most_named = 5;
  const std::vector<int64_t> met = stored.wholes("precision_met", {0, sweep.points()});
  const int64_t unmet = std::ranges::count(met, 0);
  if (unmet == 0) return "Every point has the precision that was asked for.";
  std::string note = fmt::format(
      "{} of {} points fall short of the precision{}", with_commas(unmet),
      with_commas(sweep.points()),
      sweep.is_unfinished ? " so far"
                          : fmt::format(" at the cap of {} {}",
                                        with_commas(samples_per_point(sweep)), sweep.study->item));
  std::vector<std::string> named_points;
  for (int64_t point = 0; point < sweep.points() && named_points.size() < most_named; ++point) {
    if (met[point] != 0) continue;
    std::string& text = named_points.emplace_back("   ");
    for (const Axis& axis : sweep.axes) {
      if (axis.size() > 1)
        text += fmt::format(" {}={}", axis.name(), label_of(sweep.value_at(point, axis.name())));
    }
  }
  if (sweep.points() == 1) return note + ".";
  return fmt::format("{}{}\n{}", note, unmet > std::ssize(named_points) ? ", such as:" : ":",
                     fmt::join(named_points, "\n"));
}

}  // namespace

bool SampledPlan::is_chance(const std::string& dataset) const {
  return find_named(sweep_.study->datasets, dataset + "_low95") != nullptr;
}

Chance SampledPlan::chance_from(const Moments& moments, int64_t point) const {
  return chance_of(static_cast<int64_t>(moments.sum), moments.count, open_samples(moments, point));
}

Mean SampledPlan::mean_from(const Moments& moments, int64_t point) const {
  if (open_samples(moments, point) > 0) return {NAN, NAN};
  return mean_of(moments.sum, moments.sum_of_squares, moments.count);
}

Moments SampledPlan::judged_moments(const Totals& totals, int64_t point) const {
  return moments(precision_->dataset(), totals, point);
}

double SampledPlan::shortfall(const Moments& judged, int64_t point) const {
  if (is_chance(precision_->dataset()))
    return precision_->shortfall(margin_of(chance_from(judged, point)));
  const Mean mean = mean_from(judged, point);
  return precision_->shortfall(margin_of(mean, judged.count, unseen_distance(point, mean.value)));
}

void SampledPlan::put_estimates(const std::string& dataset, Range points, const Totals& totals,
                                Output& output) const {
  const bool has_interval = is_chance(dataset);
  std::vector<double> values;
  std::vector<double> errors;
  std::vector<double> lows;
  std::vector<double> highs;
  for (int64_t point = points.begin; point < points.end; ++point) {
    const Moments found = moments(dataset, totals, point);
    if (has_interval) {
      const Chance chance = chance_from(found, point);
      values.push_back(chance.value);
      lows.push_back(chance.low95);
      highs.push_back(chance.high95);
    } else {
      const Mean mean = mean_from(found, point);
      values.push_back(mean.value);
      errors.push_back(mean.standard_error);
    }
  }
  output.put(dataset, points.begin, values);
  if (!has_interval) return output.put(dataset + "_stderr", points.begin, errors);
  output.put(dataset + "_low95", points.begin, lows);
  output.put(dataset + "_high95", points.begin, highs);
}

std::vector<std::string> SampledPlan::corrections(const Stored& stored) const {
  std::vector<std::string> corrected;
  if (!ladder_) return corrected;
  const Range points{0, sweep_.points()};
  const std::vector<int64_t> samples = stored.wholes("samples", points);
  const std::vector<int64_t> met = stored.wholes("precision_met", points);
  const Totals no_notes;
  for (int64_t point = 0; point < points.end; ++point) {
    if (met[point] == 0 && samples[point] == samples_) continue;
    if (meets_precision({&sweep_, &stored, point, &no_notes, true}, point)) continue;
    corrected.push_back(
        fmt::format("precision_met: {} was taken to be precise enough after {} {}, and needs more",
                    sweep_.point_text(point), with_commas(samples[point]), sweep_.study->item));
  }
  return corrected;
}

Table SampledPlan::findings(const Stored& stored, const Totals& /*totals*/) const {
  std::vector<std::string> datasets = headline_datasets();
  if (sweep_.stores("samples")) datasets.emplace_back("samples");
  Table table = point_findings(sweep_, stored, datasets);
  table.notes = remarks(stored);
  if (ladder_) table.notes.push_back(unmet_note(sweep_, stored));
  return table;
}

}  // namespace parlour
