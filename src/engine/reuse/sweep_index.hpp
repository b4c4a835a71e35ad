// Finds the sweeps of a file that may have a point in common with another sweep.
//
// A config may have 10,000 sweeps, and a full comparison of two reads the file. So each sweep is
// boiled down to a box, which spans its values of each parameter. Two boxes that do not meet rule
// out a common point in a few nanoseconds.
#pragma once

#include <map>
#include <vector>

#include "engine/reuse/reused_file.hpp"

namespace parlour {

class SweepIndex {
 public:
  // With no more sweeps of a study than this, all are compared, so the log can say why each fails.
  static constexpr size_t few = 32;

  // The sweeps outlive this.
  explicit SweepIndex(const std::vector<ReusedSweep>& sweeps);

  // In the file's order.
  std::vector<const ReusedSweep*> candidates_for(const Sweep& ours) const;

 private:
  struct Span {
    double least = 0;
    double greatest = 0;

    bool operator==(const Span&) const = default;
  };
  struct Side {
    std::string parameter;
    std::vector<Span> spans;  // by sweep
  };
  struct Boxes {
    std::vector<const ReusedSweep*> sweeps;
    std::vector<Side> sides;  // only those in which the sweeps differ
  };

  static Span span_of(const Axis& values);

  std::map<const Study*, Boxes> by_study_;
};

}  // namespace parlour
