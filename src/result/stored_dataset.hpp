// One dataset of a result file, for any number of threads to read. HDF5 is asked only where each
// chunk lies, and the threads read and unpack it themselves. A dataset in some other form, such as
// a repacked one, goes through the library. Every fault is a Failure with the bare cause.
#pragma once

#include <deque>
#include <map>
#include <mutex>

#include "chunk/chunk.hpp"
#include "result/hdf5.hpp"
#include "result/text_heap.hpp"

namespace parlour {

class StoredDataset {
 public:
  StoredDataset(hid_t group, const std::string& name, std::shared_ptr<hdf5::TextHeap> heap);

  hid_t id() const { return dataset_; }
  const Shape& shape() const { return shape_; }
  Type type() const { return type_; }

  // The pieces in which it is best read: its chunks, if it has them.
  const Tiling& pieces() const { return pieces_; }

  // Gives nothing for a chunk of zeros. Integers may be narrower than the dataset's type.
  using TakeValues = std::function<void(const Values&)>;
  void read_piece(int64_t piece, const TakeValues& take) const;

  // As int8_t, int64_t or double. The latest chunks are kept.
  template <class Number>
  std::vector<Number> numbers(Range positions) const;
  std::vector<std::string> texts(Range positions) const;

  // The value_sum of those positions.
  uint64_t sum_of(Range positions) const;

  // The bytes of one of the array's chunks, which are none for a chunk of zeros. Empty unless the
  // dataset is stored just as the array would be.
  std::optional<std::string> packed(const Array& array, int64_t chunk) const;

 private:
  struct Kept;

  std::optional<std::string> bytes_of(int64_t chunk) const;
  void read_by_library(Range positions, const TakeValues& take) const;
  std::shared_ptr<const Kept> kept(int64_t piece) const;
  void require_within(Range positions) const;

  hdf5::Handle dataset_;
  std::shared_ptr<hdf5::TextHeap> heap_;
  Shape shape_;
  Type type_;
  Tiling pieces_;
  bool has_our_chunks_ = false;

  mutable std::mutex keeping_;
  mutable std::map<int64_t, std::shared_ptr<Kept>> kept_;
  mutable std::deque<int64_t> oldest_kept_;
};

}  // namespace parlour
