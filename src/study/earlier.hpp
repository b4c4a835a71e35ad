// The points of a sweep that earlier results hold already.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "study/stored.hpp"
#include "study/sweep.hpp"

namespace parlour {

// One point of an earlier sweep of the same study. Any thread may read it.
struct EarlierPoint {
  const Sweep* sweep;
  const Stored* stored;
  int64_t point;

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

class Plan;

class Earlier {
 public:
  struct Found {
    EarlierPoint point;
    double worth;   // Plan::worth_of
    size_t source;  // in the order of add()
  };

  // Both sweeps outlive this.
  void add(const Sweep& ours, const Sweep& theirs, std::shared_ptr<const Stored> stored);
  bool empty() const { return sources_.empty(); }
  // The one that saves the plan the most work at this point, if any saves some.
  std::optional<Found> find(const Plan& plan, int64_t point) const;

 private:
  struct Source {
    const Sweep* sweep;
    std::shared_ptr<const Stored> stored;
    PointFinder finder;
  };

  std::vector<Source> sources_;
};

}  // namespace parlour
