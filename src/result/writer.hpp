// Writes a result file, as docs/format.md describes it. A fault is a Failure with the bare cause.
#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <variant>

#include "result/contents.hpp"
#include "result/sweep_writer.hpp"

namespace parlour {

using Attributes =
    std::map<std::string, std::variant<std::string, int64_t, double, std::vector<std::string>>>;

// HDF5 needs much memory for each open dataset, so few sweeps should be open at a time.
class ResultWriter {
 public:
  ResultWriter(const Path& path, const std::string& config);
  ~ResultWriter();

  // Gives the sweep its place in the file's list, if it has none yet. begin_sweep() does so too.
  void name_sweep(const Sweep& sweep);
  std::unique_ptr<SweepWriter> begin_sweep(const Sweep& sweep, Layout layout);
  // For one that is sealed.
  void end_sweep(SweepWriter& written, const Attributes& attributes);

  // Once this returns, the file would outlast a power cut.
  void close(const Attributes& attributes);

 private:
  std::shared_ptr<hdf5::Handle> file_;
  std::set<std::string> named_;
  LabelsDigest labels_;
};

// Writes the sweep's digests, and gives it back for reading. No value may follow.
StoredGroup seal_sweep(SweepWriter& written);

// For a copy of a whole result.
void mark_as_snapshot(const Path& path);

}  // namespace parlour
