// One dataset of a new result file, which any number of threads may fill at once.
#pragma once

#include <atomic>

#include "chunk/chunk.hpp"
#include "result/hdf5.hpp"

namespace parlour {

// Of the dataset and its labels. `chunk_shape` is of no account for text.
hdf5::Handle create_dataset(hid_t group, const Dataset& declared, const Shape& shape,
                            const Shape& chunk_shape);

class DatasetWriter {
 public:
  DatasetWriter(hid_t group, Array array);

  const Array& array() const { return array_; }
  hid_t id() const { return dataset_; }

  // The values of one of the array's chunks.
  void put(int64_t first, const Values& values);

  struct Packed {
    DatasetWriter* dataset;
    Chunk chunk;
  };
  // Chunks of any datasets of one file.
  static void add(std::span<const Packed> chunks);

  // Writes the digest, and gives it. No value may follow.
  std::string close();

 private:
  void put_texts(int64_t first, std::span<const std::string> texts);

  const Array array_;
  hdf5::Handle dataset_;
  const std::shared_ptr<File> file_;
  std::atomic<uint64_t> value_sum_ = 0;
};

}  // namespace parlour
