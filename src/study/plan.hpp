#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/text.hpp"
#include "study/audit.hpp"
#include "study/output.hpp"
#include "study/sweep.hpp"

namespace parlour {

// Journals and result files record this. It stays 1, because a released cut never changes.
inline constexpr int64_t plan_version = 1;

// A sweep cut into numbered blocks, by a rule that depends on the config alone. Any block can be
// computed from its number, on any thread or machine, in any order, so threads, resuming, shards,
// MPI and verification are each written once for all studies. The sweep outlives its plan.
//
// Saved work names blocks by number, so the cut is a stored format: for a config that a release
// accepts, blocks(), chunk_size(), and what each block puts and adds to the totals never change.
// A study's cut therefore stands apart, and reads no weight and no constant of a kernel.
class Plan {
 public:
  // A run refuses a sweep with more blocks, since it keeps a bit for each.
  static constexpr int64_t most_blocks = int64_t{1} << 31;
  static constexpr int64_t usual_chunk_size = int64_t{1} << 17;  // part of every cut

  struct Memory {
    double block = 0;   // bytes that one thread needs for the largest block
    double shared = 0;  // bytes of the totals, of tables that blocks share, and of finish()
  };

  // Rough costs of a table that finish() streams out, and whose length the totals will decide.
  struct LongTable {
    double seconds = 0;
    double file_bytes = 0;
    bool is_upper_bound = false;  // of the bytes
  };

  virtual ~Plan() = default;

  // The scales of the dimensions that are not axes. Only the length of a table that finish() puts
  // may depend on the totals, which are empty until all blocks are done.
  virtual std::vector<Axis> dimensions(const Totals& /*totals*/) const { return {}; }
  // Whether there is such a table although its blocks put values.
  virtual bool puts_beside_a_table() const { return false; }

  // Where this sweep's values need more bits than the study declares.
  virtual std::optional<Type> wider_type(std::string_view /*dataset*/) const {
    return std::nullopt;
  }

  // The dataset's chunks are Tiling(its shape, this). A chunk should stay below 16 MB.
  virtual int64_t chunk_size(std::string_view /*dataset*/) const { return usual_chunk_size; }

  // How many of Study::item the sweep has.
  virtual double items() const = 0;
  virtual Memory memory() const = 0;
  // Where the length of a search decides a block's memory: the most that it can come to. Only an
  // estimate asks, so the answer may take a second.
  virtual std::optional<double> most_bytes_of_a_search() const { return std::nullopt; }
  virtual LongTable long_table() const { return {}; }

  // A block should take from a few milliseconds to about a second. One that can take much longer
  // shares its loops among idle threads, and is saved part way: see core/resumable.hpp.
  virtual int64_t blocks() const = 0;
  // Roughly the block's nanoseconds: for estimates, the progress bar and the order of work. It is
  // stored nowhere, so it may be tuned freely.
  virtual double weight(int64_t /*block*/) const { return 1; }
  // Roughly how many times faster the block goes on any number of threads than on one.
  virtual double most_gain(int64_t /*block*/) const { return 1; }

  // For a long block whose beginning is unlike the rest, or stores nothing: a sweep with the same
  // kind of work and the same datasets, and with its size multiplied by `scale`. An estimate
  // computes a small one, and scales its time by the weights.
  virtual std::optional<Sweep> miniature(int64_t /*block*/, double /*scale*/) const {
    return std::nullopt;
  }
  // Blocks build these when they need them. An estimate does so first, to count them only once.
  virtual void build_shared_tables(const Poll& /*poll*/) const {}
  // Runs on many threads at once.
  virtual void compute(int64_t block, BlockOutput& output) const = 0;
  // Puts the datasets that follow from the totals of all blocks. Long work is shared among threads.
  virtual void finish(const Totals& /*totals*/, Output& /*output*/) const {}

  // Why an earlier sweep with the same settings cannot serve this one, as in "it does not store
  // turns". By default it must store all that `ours` does.
  virtual std::optional<std::string> why_not_reusable(const Sweep& earlier,
                                                      const Sweep& ours) const;
  // The share (0 to 1) of the work on a point that taking the earlier one would save.
  virtual double share_saved_by(const EarlierPoint& /*earlier*/, int64_t /*point*/) const {
    return 1;
  }
  // Whether its blocks copy from BlockOutput::twin(), which is then always worth taking.
  virtual bool copies_twin() const { return false; }

  // What a later sweep needs in order to carry on from this one, and its datasets do not say. It
  // comes back as EarlierPoint::notes.
  virtual Totals notes_for_reuse(const Totals& /*totals*/) const { return {}; }

  // The values of a finished sweep that an earlier release derived otherwise from the same counts.
  // Each opens with the dataset's name.
  virtual std::vector<std::string> corrections(const Stored& /*stored*/) const { return {}; }

  // At most about ten rows, which end a run's report.
  virtual Table findings(const Stored& stored, const Totals& totals) const = 0;

  // Checks sample items by the literal rules, and says what it checked: "32 starts played by the
  // literal rules". Where only totals are stored it checks the kernel on this sweep's own items;
  // `verify` ties the kernel to the file by computing whole blocks again.
  virtual std::string audit(Audit& audit) const = 0;
};

// For a miniature: the sweep of one point, but with other values along one axis.
Sweep sweep_of_point(const Sweep& sweep, int64_t point, const Axis& other);
// The same, with the point's whole number on that axis multiplied by `scale` and rounded up.
Sweep scaled_point(const Sweep& sweep, int64_t point, AxisKey<int64_t> key, double scale);

// Copies all that the twin holds of these points. Every dataset must have every axis.
void copy_points_from_twin(const Sweep& sweep, Range points, BlockOutput& output);

// A reason not to reuse, for a study that goes through all of an axis at each point, such as
// `pile`.
std::optional<std::string> other_axis(std::string_view axis, const Sweep& earlier,
                                      const Sweep& ours);

// Findings for datasets that have one value a point: a column for each axis that varies and each
// dataset, and a row for each of up to eight evenly spaced points.
Table point_findings(const Sweep& sweep, const Stored& stored,
                     const std::vector<std::string>& datasets);

}  // namespace parlour
