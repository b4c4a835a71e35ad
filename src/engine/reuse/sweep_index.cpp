#include "engine/reuse/sweep_index.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "engine/reuse/offer.hpp"

namespace parlour {

// Words and sets have no size, so their hashes stand for them.
SweepIndex::Span SweepIndex::span_of(const Axis& values) {
  if (values.kind() == Kind::whole || values.kind() == Kind::fraction)
    return {values.least().nearest_double(), values.greatest().nearest_double()};
  if (!values.is_listed()) return {-INFINITY, INFINITY};
  Span span{INFINITY, -INFINITY};
  for (int64_t i = 0; i < values.size(); ++i) {
    const auto hash = static_cast<double>(std::hash<std::string>()(values.text(i)));
    span = {std::min(span.least, hash), std::max(span.greatest, hash)};
  }
  return span;
}

SweepIndex::SweepIndex(const std::vector<ReusedSweep>& sweeps) {
  for (const ReusedSweep& each : sweeps) by_study_[each.sweep().study].sweeps.push_back(&each);
  for (auto& [study, boxes] : by_study_) {
    if (boxes.sweeps.size() <= few) continue;
    for (const Parameter& parameter : study->parameters) {
      if (parameter.role == Role::setting && !must_be_equal(*study, parameter)) continue;
      Side side{parameter.name, {}};
      for (const ReusedSweep* each : boxes.sweeps)
        side.spans.push_back(span_of(each->sweep().values_of(parameter.name)));
      if (std::ranges::count(side.spans, side.spans[0]) < std::ssize(side.spans))
        boxes.sides.push_back(std::move(side));
    }
  }
}

std::vector<const ReusedSweep*> SweepIndex::candidates_for(const Sweep& ours) const {
  const auto found = by_study_.find(ours.study);
  if (found == by_study_.end()) return {};
  const auto& [sweeps, sides] = found->second;
  std::vector<size_t> meeting(sweeps.size());
  std::iota(meeting.begin(), meeting.end(), 0);
  for (const Side& side : sides) {
    const Span span = span_of(ours.values_of(side.parameter));
    std::erase_if(meeting, [&](size_t i) {
      return side.spans[i].greatest < span.least || side.spans[i].least > span.greatest;
    });
  }
  std::vector<const ReusedSweep*> candidates;
  candidates.reserve(meeting.size());
  for (const size_t i : meeting) candidates.push_back(sweeps[i]);
  return candidates;
}

}  // namespace parlour
