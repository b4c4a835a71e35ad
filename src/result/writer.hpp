// Writes a result file, as docs/format.md describes it. A fault is a Failure with the bare cause.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <string>
#include <variant>

#include "chunk/chunk.hpp"
#include "core/poll.hpp"
#include "result/reader.hpp"

namespace parlour {

using Attributes = std::map<std::string, std::variant<std::string, int64_t, double>>;

// Prepares values on several threads, and writes them on this one, as HDF5 requires.
class WriteQueue {
 public:
  using Write = std::function<void()>;
  using Prepare = std::function<Write()>;

  explicit WriteQueue(int threads);

  // It is called by flush() at the latest, so it must own what it uses.
  void add(Prepare prepare);
  void flush();

 private:
  int threads_;
  std::vector<Prepare> tasks_;
};

// One sweep's group. Its scales are written at once; values may then come in any order.
class SweepWriter : public Output {
 public:
  SweepWriter(const hdf5::Handle& file, const Sweep& sweep, const Layout& layout, int threads,
              StopCheck check_stop);

  void put(std::string_view dataset, int64_t first, Values values) override;
  void add_chunk(int64_t array, const Chunk& chunk);

  // Writes the digests. No value may follow.
  void seal();
  StoredGroup stored() const { return {group_, sweep_.name}; }
  void set_attributes(const Attributes& attributes);
  void close();

 private:
  struct Column {
    Array array;
    std::shared_ptr<hdf5::Handle> dataset;
    uint64_t value_sum = 0;

    // Does the part of a put that any thread may do.
    WriteQueue::Write prepare(int64_t first, const Values& values);
    void add_chunk(const Chunk& chunk);
  };

  Column& create(const Array& array);
  void write_scale(const Axis& axis);

  const Sweep& sweep_;
  StopCheck check_stop_;
  WriteQueue queue_;
  std::shared_ptr<hdf5::Handle> group_;
  std::deque<Dataset> scales_;
  std::map<std::string, Column, std::less<>> columns_;
  std::vector<Column*> arrays_;  // in the layout's order
};

class ResultWriter {
 public:
  ResultWriter(const Path& path, const std::string& config, const Attributes& attributes);

  SweepWriter& add_sweep(const Sweep& sweep, const Layout& layout, int threads,
                         const StopCheck& check_stop);
  void close();

 private:
  std::shared_ptr<hdf5::Handle> file_;
  std::deque<SweepWriter> sweeps_;
};

}  // namespace parlour
