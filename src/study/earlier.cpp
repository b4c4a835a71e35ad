#include "study/earlier.hpp"

#include <algorithm>

#include "study/plan.hpp"

namespace parlour {

std::optional<int64_t> PointFinder::Index::of(const Value& value) const {
  if (!axis->is_listed()) return axis->index_of(value);
  const auto found = listed.find(value);
  return found != listed.end() ? std::optional(found->second) : std::nullopt;
}

PointFinder::PointFinder(const Sweep& from, const Sweep& to) : from_(from), to_(to) {
  for (const Parameter& parameter : to.study->parameters) {
    if (parameter.role != Role::axis) continue;
    Index index{&to.values_of(parameter.name)};
    for (int64_t i = 0; index.axis->is_listed() && i < index.axis->size(); ++i)
      index.listed.emplace(index.axis->value(i), i);
    const int64_t stride = SubGrid(to, {parameter.name}).first_point(1);
    if (to.is_linked(parameter.name)) {
      linked_stride_ = stride;
      linked_.push_back(std::move(index));
    } else {
      strides_.push_back(stride);
      unlinked_.push_back(std::move(index));
    }
  }
  // A range never repeats a value, so beside one the table is not needed.
  const auto is_listed = [](const Index& index) { return index.axis->is_listed(); };
  if (linked_.empty() || !std::ranges::all_of(linked_, is_listed)) return;
  for (int64_t place = 0; place < linked_[0].axis->size(); ++place) {
    std::vector<int64_t> places;
    places.reserve(linked_.size());
    for (const Index& index : linked_) places.push_back(index.listed.at(index.axis->value(place)));
    linked_places_.emplace(std::move(places), place);
  }
}

std::optional<int64_t> PointFinder::find(int64_t point) const {
  int64_t found = 0;
  for (size_t i = 0; i < unlinked_.size(); ++i) {
    const auto place = unlinked_[i].of(from_.value_at(point, unlinked_[i].axis->name()));
    if (!place) return std::nullopt;
    found += *place * strides_[i];
  }
  if (linked_.empty()) return found;

  std::vector<int64_t> places;
  std::optional<int64_t> on_a_range;
  for (const Index& index : linked_) {
    const auto place = index.of(from_.value_at(point, index.axis->name()));
    if (!place) return std::nullopt;
    places.push_back(*place);
    if (!index.axis->is_listed()) on_a_range = place;
  }
  if (!on_a_range) {
    const auto place = linked_places_.find(places);
    return place != linked_places_.end() ? std::optional(found + place->second * linked_stride_)
                                         : std::nullopt;
  }
  for (size_t i = 0; i < linked_.size(); ++i) {
    if (linked_[i].axis->value(*on_a_range) != linked_[i].axis->value(places[i]))
      return std::nullopt;
  }
  return found + *on_a_range * linked_stride_;
}

bool PointFinder::has_every_value_of(const Index& index) const {
  const Axis& ours = from_.values_of(index.axis->name());
  if (ours.size() > index.axis->size() && !ours.is_listed()) return false;
  const auto has = [&](int64_t i) {
    return index.of(ours.value(std::min(i, ours.size() - 1))).has_value();
  };
  // One range lies within another if its first two values and its last do.
  if (!ours.is_listed() && !index.axis->is_listed())
    return has(0) && has(1) && has(ours.size() - 1);
  for (int64_t i = 0; i < ours.size(); ++i) {
    if (!has(i)) return false;
  }
  return true;
}

bool PointFinder::finds_all() const {
  if (linked_.empty()) {
    return std::ranges::all_of(unlinked_,
                               [&](const Index& index) { return has_every_value_of(index); });
  }
  if (from_.points() > to_.points()) return false;
  for (int64_t point = 0; point < from_.points(); ++point) {
    if (!find(point)) return false;
  }
  return true;
}

std::optional<EarlierPoint> EarlierSweep::at(int64_t point) const {
  for (const std::string& dataset : cut_short_in) {
    if (stored->whole(dataset, point) > 0) return std::nullopt;
  }
  return EarlierPoint{sweep, stored.get(), point, notes.get(), may_infer};
}

void Earlier::add(const Sweep& ours, const EarlierSweep& theirs) {
  sources_.push_back({theirs, PointFinder(ours, *theirs.sweep)});
}

std::optional<EarlierPoint> Earlier::find(const Plan& plan, int64_t point) const {
  std::optional<EarlierPoint> best;
  double most_saved = 0;
  for (const auto& [theirs, finder] : sources_) {
    const std::optional<int64_t> found = finder.find(point);
    const std::optional<EarlierPoint> earlier = found ? theirs.at(*found) : std::nullopt;
    const double saved = earlier ? plan.share_saved_by(*earlier, point) : 0;
    if (saved <= most_saved) continue;
    best = earlier;
    most_saved = saved;
  }
  return best;
}

}  // namespace parlour
