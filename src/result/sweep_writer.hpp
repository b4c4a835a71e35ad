// Fills the group of one sweep, in any order. A fault is a Failure with the bare cause.
#pragma once

#include <deque>
#include <map>
#include <memory>

#include "chunk/chunk.hpp"
#include "core/poll.hpp"
#include "study/sweep.hpp"

namespace parlour {

namespace hdf5 {
class Handle;
}
class DatasetWriter;

struct ArrayChunk {
  int64_t array = 0;  // its place in Layout::arrays
  Chunk chunk;
};

class SweepWriter : public Output {
 public:
  // Creates every dataset, still empty.
  SweepWriter(std::shared_ptr<hdf5::Handle> own_group, const Sweep& written, Layout layout);
  ~SweepWriter() override;

  void put_scales();
  // Any number of threads may call these two at once.
  void put(std::string_view dataset, int64_t first, Values values) override;
  void add_chunks(std::span<const ArrayChunk> chunks);

  // Writes the digests. No value may follow.
  void seal();

  const std::shared_ptr<hdf5::Handle> group;
  const Sweep& sweep;
  StopCheck check_stop = [] {};  // any thread may call it

 private:
  struct Scale {
    Dataset declared;
    const Axis* values;
  };

  DatasetWriter& create(const Array& array);
  void name_coordinates(const DatasetWriter& dataset) const;

  const Layout layout_;
  std::deque<Scale> scales_;
  std::map<std::string, std::unique_ptr<DatasetWriter>, std::less<>> datasets_;
  std::vector<DatasetWriter*> arrays_;  // in the layout's order
};

}  // namespace parlour
