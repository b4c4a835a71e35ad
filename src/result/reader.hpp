// Reads a finished result file. Every fault is a Failure of one line that names the file. Only one
// thread at a time may read, from all files together.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "study/stored.hpp"
#include "study/study.hpp"
#include "study/tiling.hpp"
#include "system/file.hpp"

namespace parlour {

namespace hdf5 {
class Handle;
}

inline constexpr int64_t format_version = 1;

// A group of a result file. Scales are read as any other dataset is.
class StoredGroup : public Stored {
 public:
  // `place` opens error messages.
  StoredGroup(std::shared_ptr<const hdf5::Handle> group, std::string place);

  std::string text_attribute(const std::string& name) const;
  int64_t whole_attribute(const std::string& name) const;
  double real_attribute(const std::string& name) const;

  // Of the root: whether the whole file's text attributes are as they were written.
  bool has_sound_labels() const;

  // Of the datasets or groups in it, sorted.
  std::vector<std::string> names() const;
  StoredGroup group(const std::string& name) const;

  Shape shape(std::string_view dataset) const;
  std::string digest(std::string_view dataset) const;
  Type type(std::string_view dataset) const;

  int64_t size(std::string_view dataset) const override;
  std::vector<int64_t> wholes(std::string_view dataset, Range positions) const override;
  std::vector<double> reals(std::string_view dataset, Range positions) const override;
  std::vector<std::string> texts(std::string_view dataset, Range positions) const override;

 private:
  template <class Reading>
  auto naming_faults(std::string_view member, const Reading& reading) const;
  const hdf5::Handle& open(std::string_view dataset) const;

  std::shared_ptr<const hdf5::Handle> group_;
  std::string place_;
  // Kept open, since each holds its latest chunks.
  mutable std::map<std::string, std::shared_ptr<const hdf5::Handle>, std::less<>> datasets_;
};

class ResultFile {
 public:
  enum class Origin { unknown, just_written };

  // Fails on an HDF5 file that is foreign, damaged or of a newer format.
  explicit ResultFile(const Path& path, Origin origin = Origin::unknown);

  const Path& path() const { return path_; }
  const StoredGroup& root() const { return root_; }
  // Fails unless it matches its digest.
  std::string config_text() const;
  std::vector<std::string> sweep_names() const;
  // Refuses (BadInput) a name that the file does not have, with those that it has.
  StoredGroup sweep(const std::string& name) const;

 private:
  Path path_;
  StoredGroup root_;
};

}  // namespace parlour
