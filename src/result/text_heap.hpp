// HDF5 keeps text in heaps that have no checksum, and trusts what it finds there: one damaged byte
// can crash or hang the library. So it is asked only where each text lies, and the heaps are read
// here, with every length checked. Digests then show whether the letters are right.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "result/hdf5.hpp"

namespace parlour::hdf5 {

struct TextReference;

// Writes the texts from position `first` on, of a dataset whose room in the file is allocated. Any
// number of threads may do so at once, where the library would take half a microsecond over each.
void write_texts_directly(hid_t dataset, int64_t first, std::span<const std::string> texts);

// Every fault is a Failure with the bare cause. Only texts() may be called without the Lock.
class TextHeap {
 public:
  // What is written to the file after this may not be seen.
  explicit TextHeap(hid_t object);

  const File& file() const { return *file_; }

  // These also take text of a fixed length, into which netCDF turns any attribute that it rewrites.
  std::string attribute(hid_t object, const std::string& name);
  std::vector<std::string> list_attribute(hid_t object, const std::string& name);
  // Of an attribute of any type. If it passes, HDF5 can read that text itself.
  void require_readable(hid_t object, const std::string& name);
  std::vector<std::string> texts(hid_t dataset, Range positions);

 private:
  struct Collection {
    std::string bytes;
    std::vector<std::optional<std::string_view>> objects;  // by index
  };

  std::vector<std::string> texts_in(hid_t opened);
  std::vector<std::string> texts_at(const std::vector<TextReference>& references);
  std::shared_ptr<const Collection> collection_at(int64_t address);
  std::shared_ptr<const Collection> read_collection(int64_t address) const;

  std::shared_ptr<const File> file_;
  std::mutex keeping_;
  // Those that were read last, by address. One object's attributes often lie in several.
  std::map<int64_t, std::shared_ptr<const Collection>> collections_;
};

}  // namespace parlour::hdf5
