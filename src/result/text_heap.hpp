// HDF5 keeps text in heaps that have no checksum, and trusts what it finds there: one damaged byte
// can crash or hang the library. So it is asked only where each text lies, and the heaps are read
// here, with every length checked. Digests then show whether the letters are right.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "result/hdf5.hpp"

namespace parlour::hdf5 {

// Every fault is a Failure with the bare cause.
class TextHeap {
 public:
  // What is written to the file after this may not be seen.
  explicit TextHeap(hid_t object);

  // These also take text of a fixed length, into which netCDF turns any attribute that it rewrites.
  std::string attribute(hid_t object, const std::string& name);
  std::vector<std::string> list_attribute(hid_t object, const std::string& name);
  // Of an attribute of any type. If it passes, HDF5 can read that text itself.
  void require_readable(hid_t object, const std::string& name);
  std::vector<std::string> texts(hid_t dataset, Range positions);

 private:
  struct Reference;
  using Collection = std::map<uint32_t, std::string>;  // its objects, by index

  std::vector<std::string> texts_in(hid_t opened);
  std::vector<std::string> texts_at(const std::vector<Reference>& references);
  std::string text_at(const Reference& reference);
  const Collection& collection_at(int64_t address);

  File file_;
  // Those that were read last, by address. One object's attributes often lie in several.
  std::map<int64_t, Collection> collections_;
};

}  // namespace parlour::hdf5
