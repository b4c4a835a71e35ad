// Reads a finished result file. Every fault is a Failure of one line that names the file. Any
// number of threads may read at once.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "chunk/chunk.hpp"
#include "core/errors.hpp"
#include "core/poll.hpp"
#include "study/stored.hpp"
#include "study/study.hpp"
#include "study/tiling.hpp"
#include "system/file.hpp"

namespace parlour {

namespace hdf5 {
class Handle;
class TextHeap;
}  // namespace hdf5

class StoredDataset;

inline constexpr int64_t format_version = 1;

// A group of a result file. Scales are read as any other dataset is.
class StoredGroup : public Stored {
 public:
  // `place` opens error messages.
  StoredGroup(std::shared_ptr<const hdf5::Handle> group, std::string place,
              std::shared_ptr<hdf5::TextHeap> heap);

  // Of the group itself, unless a dataset is named.
  std::string text_attribute(const std::string& name, std::string_view dataset = "") const;
  // A single text counts as a list of one.
  std::vector<std::string> texts_attribute(const std::string& name) const;
  bool has_attribute(const std::string& name) const;
  bool is_list_attribute(const std::string& name) const;
  int64_t whole_attribute(const std::string& name) const;
  double real_attribute(const std::string& name) const;

  std::vector<std::string> attribute_names(std::string_view dataset = "") const;
  // Fails if the attribute, of any type, has text that cannot be read.
  void require_readable(const std::string& name, std::string_view dataset = "") const;

  // Of the datasets or groups in it, sorted.
  std::vector<std::string> names() const;
  StoredGroup group(const std::string& name) const;

  Shape shape(std::string_view dataset) const;
  Type type(std::string_view dataset) const;

  // As the file records it.
  std::string digest(std::string_view dataset) const { return text_attribute("digest", dataset); }
  // The pieces in which a dataset is best read, and the numbers of one. It gives none if they are
  // all 0, and integers may be narrower than the dataset's type.
  const Tiling& pieces(std::string_view dataset) const;
  void read_piece(std::string_view dataset, int64_t piece,
                  const std::function<void(const Values&)>& take) const;
  // The value_sum of those positions.
  uint64_t sum_of(std::string_view dataset, Range positions) const;
  // Gives `take` one of the array's chunks as it is stored, unless that is all zeros. False if the
  // dataset is stored otherwise.
  bool copy_chunk(const Array& array, int64_t chunk,
                  const std::function<void(const Chunk&)>& take) const;
  // These two read every value, on all threads.
  bool matches_digest(
      std::string_view dataset, const StopCheck& check_stop = [] {}) const;
  void require_digest(
      std::string_view dataset, const StopCheck& check_stop = [] {}) const;

  // Calls a dataset damaged, or the group itself if `member` is empty.
  [[noreturn]] void fail(std::string_view member, std::string_view cause) const;

  int64_t size(std::string_view dataset) const override;
  std::vector<int64_t> wholes(std::string_view dataset, Range positions) const override;
  std::vector<int8_t> bytes(std::string_view dataset, Range positions) const override;
  std::vector<double> reals(std::string_view dataset, Range positions) const override;
  std::vector<std::string> texts(std::string_view dataset, Range positions) const override;

 private:
  template <class Reading>
  auto naming_faults(std::string_view member, const Reading& reading) const;
  template <class Reading>
  auto asking_library(std::string_view member, const Reading& reading) const;
  const StoredDataset& open(std::string_view dataset) const;
  int64_t object(std::string_view member) const;

  std::shared_ptr<const hdf5::Handle> group_;
  std::string place_;
  std::shared_ptr<hdf5::TextHeap> heap_;
  struct OpenDatasets;
  std::shared_ptr<OpenDatasets> datasets_;  // kept open, since each holds its latest chunks
  struct CheckedSums;
  std::shared_ptr<CheckedSums> checked_;  // of the whole file
};

// The file is sound for all we know, but another program is changing it.
class InUse : public Failure {
  using Failure::Failure;
};

class ResultFile {
 public:
  // Fails on an HDF5 file that is foreign, damaged or of a newer format.
  explicit ResultFile(const Path& path);

  const Path& path() const { return path_; }
  const StoredGroup& root() const { return root_; }
  // Fails unless it matches its digest.
  std::string config_text() const;
  StoredGroup sweep(const std::string& name) const { return root_.group(name); }

 private:
  Path path_;
  StoredGroup root_;
};

}  // namespace parlour
