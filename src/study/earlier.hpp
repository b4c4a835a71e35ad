// The points of a sweep that earlier results hold already.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "study/stored.hpp"
#include "study/sweep.hpp"
#include "study/totals.hpp"

namespace parlour {

// One point of an earlier sweep of the same study. Any thread may read it.
struct EarlierPoint {
  const Sweep* sweep;
  const Stored* stored;
  int64_t point;
  const Totals* notes;  // Plan::notes_for_reuse
  // Whether a plan may work out what the datasets do not state. Saved work records this, since a
  // block holds less for each point that is taken.
  bool may_infer;

  // Of datasets that have every axis. The last two give all that lie along its further dimensions.
  int64_t whole(std::string_view dataset) const { return stored->whole(dataset, point); }
  double real(std::string_view dataset) const { return stored->real(dataset, point); }
  std::string text(std::string_view dataset) const { return stored->text(dataset, point); }
  std::vector<int64_t> wholes(std::string_view dataset) const {
    return stored->wholes(dataset, positions_in(dataset));
  }
  std::vector<double> reals(std::string_view dataset) const {
    return stored->reals(dataset, positions_in(dataset));
  }

  Range positions_in(std::string_view dataset) const {
    const int64_t values = stored->size(dataset) / sweep->points();
    return {point * values, (point + 1) * values};
  }
};

// Finds the points of one sweep in another of the same study, by their values.
class PointFinder {
 public:
  PointFinder(const Sweep& from, const Sweep& to);

  std::optional<int64_t> find(int64_t point) const;
  bool finds_all() const;

 private:
  // Where values lie on one of the axes of `to`. Of a repeated value, it gives the first place.
  struct Index {
    const Axis* axis;
    std::map<Value, int64_t> listed;

    std::optional<int64_t> of(const Value& value) const;
  };

  bool has_every_value_of(const Index& index) const;

  const Sweep& from_;
  const Sweep& to_;
  std::vector<Index> unlinked_;
  std::vector<int64_t> strides_;  // of those
  std::vector<Index> linked_;
  int64_t linked_stride_ = 0;
  std::map<std::vector<int64_t>, int64_t> linked_places_;  // by the places on the linked axes
};

// A sweep of a result, to take points from.
struct EarlierSweep {
  const Sweep* sweep;
  std::shared_ptr<const Stored> stored;  // which keeps the sweep alive
  std::shared_ptr<const Totals> notes;
  bool may_infer = true;
  // Where it had a lower limit on work: the datasets that count what was cut short at each point.
  std::vector<std::string> cut_short_in;

  // Empty if the point was cut short.
  std::optional<EarlierPoint> at(int64_t point) const;
};

class Plan;

class Earlier {
 public:
  // `ours` outlives this.
  void add(const Sweep& ours, const EarlierSweep& theirs);
  bool empty() const { return sources_.empty(); }
  // The one that saves the plan the most work at this point, if any saves some.
  std::optional<EarlierPoint> find(const Plan& plan, int64_t point) const;

 private:
  struct Source {
    EarlierSweep theirs;
    PointFinder finder;
  };

  std::vector<Source> sources_;
};

}  // namespace parlour
