#include "engine/reuse/survey.hpp"

#include <algorithm>
#include <set>

#include "engine/reuse/sweep_index.hpp"
#include "result/contents.hpp"

namespace parlour {
namespace {

// Where many sweeps each overlap many, comparing every pair would outlast the run. Such a config
// has nearly always grown from the earlier one, so each sweep then takes from its namesake alone.
std::vector<Survey::Match> matches_of(const PlannedSweep& ours, const SweepIndex& index,
                                      bool is_one_of_many) {
  const std::vector<const ReusedSweep*> candidates = index.candidates_for(ours.sweep);
  const auto namesake = std::ranges::find_if(
      candidates, [&](const ReusedSweep* each) { return each->sweep().name == ours.sweep.name; });
  if (is_one_of_many && candidates.size() > SweepIndex::few && namesake != candidates.end()) {
    const Offer offer = offer_of(**namesake, ours);
    if (offer.serves) return {{*namesake, offer}};
  }
  std::vector<Survey::Match> matches;
  matches.reserve(candidates.size());
  for (const ReusedSweep* theirs : candidates) matches.push_back({theirs, offer_of(*theirs, ours)});
  std::stable_partition(matches.begin(), matches.end(),
                        [](const auto& match) { return match.offer.serves; });
  return matches;
}

}  // namespace

double Survey::cpu_seconds() const {
  double seconds = 0;
  for (const std::vector<Match>& of_sweep : matches) {
    for (const Match& match : of_sweep) seconds += match.offer.cpu_seconds;
  }
  return seconds;
}

Survey survey_of(const ReusedFile& file, const Job& job) {
  const SweepIndex index(file.sweeps);
  Survey survey;
  std::set<const ReusedSweep*> superseded;
  for (const PlannedSweep& ours : job.sweeps) {
    std::vector<Survey::Match> matches =
        matches_of(ours, index, job.sweeps.size() > SweepIndex::few);
    for (const auto& [theirs, offer] : matches) {
      if (!superseded.contains(theirs) && supersedes(ours.sweep, *theirs))
        superseded.insert(theirs);
    }
    constexpr ptrdiff_t most_refusals = 3;
    const auto refusals =
        std::ranges::partition_point(matches, [](const auto& match) { return match.offer.serves; });
    if (matches.end() - refusals > most_refusals)
      matches.erase(refusals + most_refusals, matches.end());
    matches.shrink_to_fit();
    survey.matches.push_back(std::move(matches));
  }
  survey.is_superseded = superseded.size() == file.sweeps.size() &&
                         additions_to(file.result->file.root(), file.result->config.sweeps).empty();
  return survey;
}

}  // namespace parlour
