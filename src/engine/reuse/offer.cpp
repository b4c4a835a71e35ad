#include "engine/reuse/offer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "engine/block_samples.hpp"

namespace parlour {
namespace {

// Why the two give different values at the same point.
std::optional<std::string> why_values_differ(const ReusedSweep& reused, const Sweep& ours) {
  const Study& study = *ours.study;
  const Sweep& theirs = reused.sweep();
  if (reused.model_version != study.model_version) return "it is of another model_version";
  // Seeds that are an axis are a part of each point.
  const bool has_one_seed_each = !has_own_seeds(theirs) && !has_own_seeds(ours);
  if (is_sampled(ours) && has_one_seed_each && theirs.seed != ours.seed)
    return fmt::format("its seed is {}", theirs.seed);
  for (const Parameter& parameter : study.parameters) {
    if (parameter.role != Role::setting) continue;
    const Axis& their_value = theirs.values_of(parameter.name);
    const Axis& our_value = ours.values_of(parameter.name);
    const bool is_higher_limit =
        !parameter.cut_short_in.empty() && their_value.whole(0) > our_value.whole(0);
    if (is_higher_limit || (must_be_equal(study, parameter) && their_value != our_value))
      return fmt::format("its {} is {}", parameter.name, label_of(their_value.value(0)));
  }
  return std::nullopt;
}

bool is_all_zero(const Stored& stored, const std::string& dataset) {
  constexpr int64_t stretch = 1 << 20;
  const int64_t size = stored.size(dataset);
  for (int64_t first = 0; first < size; first += stretch) {
    const std::vector<int64_t> values =
        stored.wholes(dataset, {first, std::min(first + stretch, size)});
    if (std::ranges::count(values, 0) < std::ssize(values)) return false;
  }
  return true;
}

// The limits on work that were lower in their sweep.
std::vector<const Parameter*> raised_limits(const Sweep& theirs, const Sweep& ours) {
  std::vector<const Parameter*> limits;
  for (const Parameter& limit : ours.study->parameters) {
    if (!limit.cut_short_in.empty() && theirs.values_of(limit.name) != ours.values_of(limit.name))
      limits.push_back(&limit);
  }
  return limits;
}

bool is_by_point(const Sweep& sweep, const std::string& dataset) {
  return sweep.dimensions_of(sweep.study->dataset(dataset)) == sweep.dimensions();
}

std::string cut_short_text(const Parameter& limit, const Sweep& theirs) {
  return fmt::format("its {} of {} left some {} {}", limit.name,
                     with_commas(theirs.values_of(limit.name).whole(0)), theirs.study->item,
                     limit.cut_short_in);
}

// Counts that are sums over many points do not say which of them were cut short.
std::optional<std::string> why_cut_short(const ReusedSweep& theirs, const Sweep& ours) {
  for (const Parameter* limit : raised_limits(theirs.sweep(), ours)) {
    if (!is_by_point(theirs.sweep(), limit->cut_short_in) &&
        !is_all_zero(*theirs.earlier.stored, limit->cut_short_in))
      return cut_short_text(*limit, theirs.sweep());
  }
  return std::nullopt;
}

EarlierSweep as_seen_by(const Sweep& ours, const ReusedSweep& theirs) {
  EarlierSweep earlier = theirs.earlier;
  for (const Parameter* limit : raised_limits(theirs.sweep(), ours)) {
    if (is_by_point(theirs.sweep(), limit->cut_short_in))
      earlier.cut_short_in.push_back(limit->cut_short_in);
  }
  return earlier;
}

std::optional<std::string> why_unfit(const ReusedSweep& theirs, const PlannedSweep& ours) {
  if (theirs.sweep().is_unfinished && !theirs.has_notes)
    return "it is unfinished, and its snapshot does not say which samples are missing";
  if (auto cause = why_values_differ(theirs, ours.sweep)) return cause;
  if (auto cause = why_cut_short(theirs, ours.sweep)) return cause;
  return ours.plan->why_not_reusable(theirs.sweep(), ours.sweep);
}

// What one earlier sweep has of one of ours.
struct Share {
  double common_points = 0;
  double points = 0;  // of those, that are worth taking
  double work = 0;    // in whole points
  bool is_exact = true;
  bool needs_inference = false;
  bool has_cut_short = false;
};

Share share_in(const EarlierSweep& theirs, const PlannedSweep& ours) {
  constexpr int64_t most_looked_at = 100'000;
  const int64_t points = ours.sweep.points();
  const int64_t looks = std::min(points, most_looked_at);
  const double stands_for = static_cast<double>(points) / static_cast<double>(looks);
  const PointFinder finder(ours.sweep, *theirs.sweep);
  Share share{.is_exact = looks == points};
  share.needs_inference = is_sampled(ours.sweep) && !share.is_exact;
  for (int64_t look = 0; look < looks; ++look) {
    const int64_t point = share.is_exact ? look : static_cast<int64_t>(mix(look) % points);
    const std::optional<int64_t> found = finder.find(point);
    if (!found) continue;
    share.common_points += stands_for;
    std::optional<EarlierPoint> earlier = theirs.at(*found);
    share.has_cut_short |= !earlier;
    if (!earlier) continue;
    const double worth = ours.plan->share_saved_by(*earlier, point);
    share.points += worth > 0 ? stands_for : 0;
    share.work += worth * stands_for;
    earlier->may_infer = false;
    if (is_sampled(ours.sweep) && !share.needs_inference)
      share.needs_inference = ours.plan->share_saved_by(*earlier, point) != worth;
  }
  return share;
}

double samples_in(const Share& share, const Sweep& ours) {
  return share.work * static_cast<double>(samples_per_point(ours));
}

std::string share_text(const Share& share, const Sweep& ours) {
  std::string text =
      fmt::format("{}{} of {} points", share.is_exact ? "" : "about ",
                  with_commas(std::llround(share.points)), with_commas(ours.points()));
  if (is_sampled(ours)) text += ", with " + rough_count(samples_in(share, ours), ours.study->item);
  return text;
}

std::string why_nothing(const Share& share, const Sweep& theirs, const Sweep& ours) {
  if (share.common_points == 0) return "it has no point in common";
  if (share.has_cut_short) return cut_short_text(*raised_limits(theirs, ours).at(0), theirs);
  if (!is_sampled(ours)) return "its points cost less to compute than to copy";
  if (theirs.is_unfinished) return "it is unfinished, and none of its points can be carried on";
  if (has_precision(ours))
    return fmt::format("its {} may go past the rung at which this sweep would stop",
                       ours.study->item);
  if (samples_per_point(theirs) <= samples_per_point(ours))
    return "its datasets do not determine the counts that are wanted";
  return fmt::format("it has {} {}, which is more than the {} that are wanted",
                     with_commas(samples_per_point(theirs)), ours.study->item,
                     with_commas(samples_per_point(ours)));
}

double seconds_behind(const Share& share, const ReusedSweep& theirs, const Sweep& ours) {
  if (share.points == 0) return 0;
  if (is_sampled(ours)) return theirs.cpu_seconds * samples_in(share, ours) / theirs.items;
  return theirs.cpu_seconds * share.points / static_cast<double>(theirs.sweep().points());
}

bool has_fewer_samples(const Sweep& theirs, const Sweep& ours) {
  if (!is_sampled(ours)) return true;
  if (samples_per_point(theirs) > samples_per_point(ours)) return false;
  return !has_precision(ours) || !Precision(ours).beyond(Precision(theirs));
}

// For one that is fit to reuse.
bool is_twin(const ReusedSweep& reused, const PlannedSweep& planned) {
  const Sweep& theirs = reused.sweep();
  const Sweep& ours = planned.sweep;
  return !theirs.is_unfinished && theirs.axes == ours.axes && theirs.settings == ours.settings &&
         theirs.together == ours.together && theirs.store == ours.store &&
         planned.plan->corrections(*reused.reader).empty();
}

}  // namespace

bool must_be_equal(const Study& study, const Parameter& setting) {
  const std::string_view name = setting.name;
  const bool says_how_many_samples =
      !study.sample.empty() &&
      (name == study.item || name == sampling::precision.name ||
       name == sampling::absolute_precision.name || name == sampling::precision_of);
  return !says_how_many_samples && setting.cut_short_in.empty();
}

Offer offer_of(const ReusedSweep& theirs, const PlannedSweep& ours) {
  const auto nothing = [&](const std::string& cause) {
    return Offer{.text = fmt::format("{}: nothing from {}, since {}", ours.sweep.name,
                                     theirs.place(), cause)};
  };
  const bool is_copied_whole =
      ours.plan->copies_twin() && !why_values_differ(theirs, ours.sweep) && is_twin(theirs, ours);
  if (const auto cause = is_copied_whole ? std::nullopt : why_unfit(theirs, ours))
    return nothing(*cause);
  const auto points = static_cast<double>(ours.sweep.points());
  const Share share = is_copied_whole ? Share{points, points, points}
                                      : share_in(as_seen_by(ours.sweep, theirs), ours);
  // A sample can miss a few points, but one that finds only cheap ones is believed.
  if (share.points == 0 && (share.is_exact || share.common_points > 0))
    return nothing(why_nothing(share, theirs.sweep(), ours.sweep));
  return {.serves = true,
          .needs_inference = share.needs_inference,
          .cpu_seconds = seconds_behind(share, theirs, ours.sweep),
          .text = fmt::format("{}: {} has {}", ours.sweep.name, theirs.place(),
                              share_text(share, ours.sweep))};
}

void take_from(const ReusedSweep& theirs, bool may_infer, PlannedSweep& ours) {
  EarlierSweep earlier = as_seen_by(ours.sweep, theirs);
  earlier.may_infer = may_infer;
  ours.earlier.add(ours.sweep, earlier);
  if (!is_twin(theirs, ours)) return;
  ours.twin = theirs.reader;
  ours.earlier_samples.merge(block_samples_in(*theirs.reader->group()));
}

bool supersedes(const Sweep& ours, const ReusedSweep& reused) {
  const Sweep& theirs = reused.sweep();
  if (theirs.is_unfinished || why_values_differ(reused, ours) || !has_fewer_samples(theirs, ours))
    return false;
  if (!std::ranges::all_of(theirs.store,
                           [&](const std::string& name) { return ours.stores(name); }))
    return false;
  // Sums along a longer axis do not give back those along the shorter.
  for (const Parameter& parameter : ours.study->parameters) {
    if (parameter.is_summed_over && theirs.store.empty() &&
        other_axis(parameter.name, theirs, ours))
      return false;
  }
  return PointFinder(theirs, ours).finds_all();
}

}  // namespace parlour
