#include "engine/reuse.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <xxhash.h>

#include <algorithm>
#include <set>

#include "chunk/digest.hpp"
#include "core/errors.hpp"
#include "engine/block_samples.hpp"
#include "engine/shared_reader.hpp"
#include "result/contents.hpp"
#include "system/log.hpp"

namespace parlour {
namespace {

// Of the config and of the digests, which labels_digest covers.
std::string fingerprint_of(const ResultFile& file) {
  const std::string text = file.config_text() + file.root().text_attribute("labels_digest");
  return hex_of(XXH3_64bits(text.data(), text.size()));
}

std::shared_ptr<const Result> open_if_sound(const Path& path, const Studies& studies) {
  try {
    auto result = std::make_shared<const Result>(path, studies);
    require_sound_labels(result->file, result->config);
    for (const Sweep& sweep : result->config.sweeps) {
      const StoredGroup group = result->file.sweep(sweep.name);
      for (const auto& [name, dataset] : datasets_in(group, sweep)) group.require_digest(name);
    }
    return result;
  } catch (const InUse&) {
    throw;
  } catch (const Failure& fault) {
    log::warning(fmt::format("--reuse {} gives nothing: {}", path.string(), fault.what()));
    return nullptr;
  }
}

bool decides_only_how_many_samples(const Study& study, std::string_view setting) {
  return !study.sample.empty() &&
         (setting == study.item || setting == sampling::precision.name ||
          setting == sampling::absolute_precision.name || setting == sampling::precision_of);
}

// Why two sweeps of one study give different values at the same point.
std::optional<std::string> why_values_differ(const Result& result, const Sweep& theirs,
                                             const Sweep& ours) {
  const Study& study = *ours.study;
  if (theirs.is_unfinished) return "it is unfinished";
  if (result.file.sweep(theirs.name).whole_attribute("model_version") != study.model_version)
    return "it is of another model_version";
  // For a sampled study the seed is a part of each point.
  const bool has_one_seed_each = find_named(theirs.axes, sampling::seed.name) == nullptr &&
                                 find_named(ours.axes, sampling::seed.name) == nullptr;
  if (has_one_seed_each && theirs.seed != ours.seed)
    return fmt::format("its seed is {}", theirs.seed);
  for (const Parameter& parameter : study.parameters) {
    if (parameter.role != Role::setting || decides_only_how_many_samples(study, parameter.name))
      continue;
    const Axis& value = theirs.values_of(parameter.name);
    if (value != ours.values_of(parameter.name))
      return fmt::format("its {} is {}", parameter.name, label_of(value.value(0)));
  }
  return std::nullopt;
}

bool has_fewer_samples(const Sweep& theirs, const Sweep& ours) {
  if (ours.study->sample.empty()) return true;
  if (samples_per_point(theirs) > samples_per_point(ours)) return false;
  return !has_precision(ours) ||
         (has_precision(theirs) && Precision(ours).is_as_strict_as(Precision(theirs)));
}

bool holds_all_of(const Result& result, const Sweep& theirs, const Sweep& ours) {
  if (theirs.study != ours.study || why_values_differ(result, theirs, ours) ||
      !has_fewer_samples(theirs, ours))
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

bool holds_all_of(const Result& result, const Job& job) {
  return additions_to(result.file.root(), result.config.sweeps).empty() &&
         std::ranges::all_of(result.config.sweeps, [&](const Sweep& theirs) {
           return std::ranges::any_of(job.config.sweeps, [&](const Sweep& ours) {
             return holds_all_of(result, theirs, ours);
           });
         });
}

bool has_same_blocks(const Sweep& theirs, const Sweep& ours) {
  return theirs.axes == ours.axes && theirs.settings == ours.settings &&
         theirs.together == ours.together && theirs.store == ours.store;
}

// What one earlier sweep has of one of ours.
struct Share {
  double common_points = 0;
  double points = 0;  // of those, that are worth taking
  double work = 0;    // in whole points
  bool is_exact = true;
};

Share share_in(const PlannedSweep& planned, const Sweep& theirs, const Stored& stored) {
  constexpr int64_t most_looked_at = 100'000;
  const int64_t points = planned.sweep.points();
  const int64_t looks = std::min(points, most_looked_at);
  const double stands_for = static_cast<double>(points) / static_cast<double>(looks);
  const PointFinder finder(planned.sweep, theirs);
  Share share{.is_exact = looks == points};
  for (int64_t look = 0; look < looks; ++look) {
    const int64_t point = share.is_exact ? look : static_cast<int64_t>(mix(look) % points);
    const std::optional<int64_t> found = finder.find(point);
    if (!found) continue;
    const double worth = planned.plan->worth_of({&theirs, &stored, *found}, point);
    share.common_points += stands_for;
    share.points += worth > 0 ? stands_for : 0;
    share.work += worth * stands_for;
  }
  return share;
}

std::string share_text(const Share& share, const Sweep& ours) {
  std::string text =
      fmt::format("{}{} of {} points", share.is_exact ? "" : "about ",
                  with_commas(std::llround(share.points)), with_commas(ours.points()));
  if (!ours.study->sample.empty()) {
    text += ", with " + rough_count(share.work * static_cast<double>(samples_per_point(ours)),
                                    ours.study->item);
  }
  return text;
}

std::string why_nothing(const Share& share, const Sweep& theirs, const Sweep& ours) {
  if (share.common_points == 0) return "it has no point in common";
  if (ours.study->sample.empty()) return "its points cost less to compute than to copy";
  if (has_precision(ours))
    return fmt::format("its {} may go past the rung at which this sweep would stop",
                       ours.study->item);
  if (samples_per_point(theirs) <= samples_per_point(ours))
    return "its datasets do not determine its counts";
  return fmt::format("it has {} {}, which is more than the {} that are wanted",
                     with_commas(samples_per_point(theirs)), ours.study->item,
                     with_commas(samples_per_point(ours)));
}

// The processor time behind that share of an earlier sweep.
double cost_of(const Share& share, const Sweep& theirs, const StoredGroup& group,
               const Sweep& ours) {
  double seconds = group.real_attribute("cpu_seconds");
  if (group.has_attribute("reused_cpu_seconds"))
    seconds += group.real_attribute("reused_cpu_seconds");
  if (ours.study->sample.empty())
    return seconds * share.points / static_cast<double>(theirs.points());
  const double samples = share.work * static_cast<double>(samples_per_point(ours));
  return seconds * samples / group.real_attribute("items");
}

// Gives the processor time behind what was lent, if anything was.
std::optional<double> lend(const std::shared_ptr<const Result>& result, const Sweep& theirs,
                           PlannedSweep& planned, std::vector<std::string>& refusals) {
  const Sweep& ours = planned.sweep;
  const std::string source = fmt::format("{}:/{}", result->file.path().string(), theirs.name);
  std::optional<std::string> objection = why_values_differ(*result, theirs, ours);
  if (!objection) objection = planned.plan->objection_to(theirs, ours);
  if (!objection) {
    const std::shared_ptr<const Stored> stored = shared_reader(result, theirs);
    const Share share = share_in(planned, theirs, *stored);
    // A sample can miss a few points, but one that finds only cheap ones is believed.
    if (share.points > 0 || (!share.is_exact && share.common_points == 0)) {
      planned.earlier.add(ours, theirs, stored);
      log::info(fmt::format("{}: {} has {}", ours.name, source, share_text(share, ours)));
      const StoredGroup group = result->file.sweep(theirs.name);
      if (has_same_blocks(theirs, ours)) planned.earlier_samples.merge(block_samples_in(group));
      return cost_of(share, theirs, group, ours);
    }
    objection = why_nothing(share, theirs, ours);
  }
  refusals.push_back(fmt::format("{}: nothing from {}, since {}", ours.name, source, *objection));
  return std::nullopt;
}

}  // namespace

void reuse_results(Job& job, const std::vector<Path>& files, const Studies& studies) {
  std::set<std::string> lines;
  for (const Path& path : files) {
    const std::shared_ptr<const Result> result = open_if_sound(path, studies);
    if (!result) continue;
    const std::string fingerprint = fingerprint_of(result->file);
    bool gives_any = false;
    for (PlannedSweep& planned : job.sweeps) {
      std::vector<std::string> refusals;
      bool gives = false;
      for (const Sweep& theirs : result->config.sweeps) {
        if (theirs.study != planned.sweep.study) continue;
        const std::optional<double> seconds = lend(result, theirs, planned, refusals);
        if (!seconds) continue;
        const std::string& name = planned.sweep.name;
        const auto line = fmt::format("/{} takes from {}/{}\n", name, fingerprint, theirs.name);
        // The same file may have been given twice.
        if (lines.insert(line).second)
          job.header.reused_microseconds[name] += std::llround(1e6 * *seconds);
        gives = true;
      }
      gives_any |= gives;
      constexpr size_t most_told = 3;
      for (size_t i = 0; i < refusals.size(); ++i)
        (gives || i >= most_told ? log::debug : log::info)(refusals[i]);
    }
    if (holds_all_of(*result, job)) lines.insert(fmt::format("all of {} is kept\n", fingerprint));
    if (!gives_any)
      log::warning(fmt::format("--reuse {} gives nothing to this config", path.string()));
  }
  for (const PlannedSweep& planned : job.sweeps) {
    if (!files.empty() && planned.earlier.empty())
      log::info(planned.sweep.name + ": all is to be computed");
  }
  job.header.reuse = fmt::format("{}", fmt::join(lines, ""));
}

bool is_reused(const ResultFile& file, const JournalHeader& header) {
  return !header.reuse.empty() && header.reuse.find(fingerprint_of(file)) != std::string::npos;
}

bool is_superseded(const ResultFile& file, const JournalHeader& header, const Studies& studies) {
  if (header.reuse.empty()) return false;
  const std::string kept = fmt::format("all of {} is kept\n", fingerprint_of(file));
  if (header.reuse.find(kept) == std::string::npos) return false;
  // This may be a copy of the reused file, to which its owner has added something.
  return additions_to(file.root(), Result(file.path(), studies).config.sweeps).empty();
}

}  // namespace parlour
