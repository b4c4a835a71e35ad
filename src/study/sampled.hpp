// The plan of every sampled study. A study says how to tally some samples of a point, and how its
// datasets follow from a tally. Blocks, precision, reuse and snapshots are then the same for all.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "study/count_lists.hpp"
#include "study/plan.hpp"
#include "study/precision.hpp"
#include "study/sampling.hpp"

namespace parlour {

// Where a point has few samples, a block is some whole points and puts their datasets itself, so a
// million points need no totals. Otherwise a block is a stretch of one point's samples, and adds to
// the totals. Frozen: see Plan.
struct SampleCut {
  Tiling blocks;            // of [axes, sample]
  int64_t most_points = 1;  // whose datasets are put together, where blocks hold no whole points
  int64_t samples_in_block = 1;  // for a Ladder
};

// The sweep's shape, followed by the samples of a point. Refuses one too large to count.
Shape shape_with_samples(const Sweep& sweep);

class SampledPlan : public Plan {
 public:
  // Some samples of one point. A stretch that does not begin a block begins at a multiple of
  // Ladder::alignment.
  struct Stretch {
    int64_t point = 0;
    Range samples;
    int64_t offset = 0;  // of its first sample in each list of SampleValues
  };
  // A list for each stored dataset that has a value for each sample.
  using SampleValues = std::map<std::string, std::vector<int32_t>, std::less<>>;

  std::vector<Axis> dimensions(const Totals& totals) const final;
  int64_t chunk_size(std::string_view dataset) const final;
  double items() const final;
  Memory memory() const final;
  int64_t blocks() const final;
  double weight(int64_t block) const final;
  void compute(int64_t block, BlockOutput& output) const final;
  void finish(const Totals& totals, Output& output) const final;
  double share_saved_by(const EarlierPoint& earlier, int64_t point) const final;
  bool copies_twin() const final { return holds_whole_points_; }
  std::vector<std::string> corrections(const Stored& stored) const override;
  Table findings(const Stored& stored, const Totals& totals) const final;

  // Null unless the sweep has a precision. Block number point * slices() + i is then slice i.
  const Ladder* ladder() const { return ladder_ ? &*ladder_ : nullptr; }
  // These two need a precision. The moments of several tallies of a point can be added up, and the
  // point passes if its shortfall is 1 or less.
  Moments judged_moments(const Totals& totals, int64_t point) const;
  double shortfall(const Moments& judged, int64_t point) const;
  // 0 where blocks hold whole points.
  int64_t blocks_per_point() const;
  // For a snapshot: puts what a block of whole points still lacks, whether or not it was saved.
  void put_unfinished(int64_t block, bool is_saved, Output& output) const;
  // A snapshot notes under this name each point that lacks some samples before its last one.
  static constexpr std::string_view gaps_note = "gaps";

  // Adds the stretches' tallies to the totals, and polls. A point's tally is some lists of
  // integers.
  virtual void tally(std::span<const Stretch> stretches, Totals& totals, SampleValues& values,
                     BlockOutput& output) const = 0;
  // Of a mean or a chance with one value a point. The tally may be missing.
  virtual Moments moments(std::string_view dataset, const Totals& totals, int64_t point) const = 0;
  virtual int64_t samples_tallied(const Totals& totals, int64_t point) const = 0;
  virtual double nanoseconds(int64_t point, int64_t samples) const = 0;

 protected:
  // How well an earlier point's datasets determine its tally.
  enum class Restoring {
    impossible,
    for_no_more_samples,  // the tally gives the same datasets, but may not be the true one
    exact,
  };

  // `tally_dimensions` are those of its datasets, apart from the axes and the samples.
  SampledPlan(const Sweep& sweep, const SampleCut& cut, std::vector<Axis> tally_dimensions);

  // Puts all but the means and chances with one value a point, which follow from moments().
  virtual void put_tallies(Range points, const Totals& totals, Output& output) const = 0;
  // Adds the tally that an earlier point's datasets determine.
  virtual void restore(const EarlierPoint& earlier, int64_t point, Totals& totals) const = 0;
  // The same, where it is enough that moments() comes out right.
  virtual void restore_estimates(const EarlierPoint& earlier, int64_t point, Totals& totals) const {
    restore(earlier, point, totals);
  }
  virtual Restoring restoring(const EarlierPoint& /*earlier*/, int64_t /*point*/) const {
    return Restoring::exact;
  }
  // How many undecided samples may yet count towards an estimate. A mean is then NaN, and a chance
  // has them in its upper end.
  virtual int64_t open_samples(const Moments& /*moments*/, int64_t /*point*/) const { return 0; }
  // The dataset that counts each value behind the study's mean, if it has one.
  virtual std::string_view histogram_of_mean() const { return ""; }
  // How far from its mean a value may lie that is too rare to have been seen.
  virtual double unseen_distance(int64_t point, double mean) const = 0;
  // The bytes that tally() needs, and those of one point's tally.
  virtual double kernel_bytes() const = 0;
  virtual double tally_bytes() const = 0;
  virtual std::vector<std::string> headline_datasets() const = 0;
  // Sentences that a reader of the findings must not miss.
  virtual std::vector<std::string> remarks(const Stored& /*stored*/) const { return {}; }

  // One list of each point's tally. Journals hold its name.
  CountLists count_lists(std::string_view name, int64_t length) const;
  // Puts a dataset [axes, cell] that is each point's list, from `first` on.
  void put_lists(std::string_view dataset, const CountLists& lists, Range points,
                 const Totals& totals, Output& output, int64_t first = 0) const;
  // The reverse of that, for one point. The earlier sweep may have had more cells or fewer.
  void restore_list(std::string_view dataset, const CountLists& lists, const EarlierPoint& earlier,
                    int64_t point, Totals& totals) const;

  const Sweep& sweep_;

 private:
  Slab slab_of(int64_t block) const;
  int64_t values_per_point(std::string_view dataset) const;
  void take_earlier(const EarlierPoint& earlier, Stretch& stretch, Totals& totals,
                    SampleValues& values, std::vector<Stretch>& counted_twice) const;
  bool fails_lower_rungs(const EarlierPoint& earlier, int64_t point, int64_t known) const;
  bool stops_at(const EarlierPoint& earlier, int64_t point, int64_t known) const;
  bool meets_precision(const EarlierPoint& earlier, int64_t point) const;
  bool is_chance(const std::string& dataset) const;
  Chance chance_from(const Moments& moments, int64_t point) const;
  Mean mean_from(const Moments& moments, int64_t point) const;
  void put_points(Range points, const Totals& totals, Output& output) const;
  void put_estimates(const std::string& dataset, Range points, const Totals& totals,
                     Output& output) const;

  int64_t samples_;  // of a point, at the most
  std::vector<Axis> tally_dimensions_;
  Tiling blocks_;
  std::optional<Ladder> ladder_;
  std::optional<Precision> precision_;  // with the ladder
  bool holds_whole_points_;
  Tiling point_groups_;  // that are put together: by a block, or by one step of finish()
};

// How many samples a point of a result has.
int64_t samples_at(const Sweep& sweep, const Stored& stored, int64_t point);

}  // namespace parlour
