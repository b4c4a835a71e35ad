// Writes a result file, as docs/format.md describes it. A fault is a Failure with the bare cause.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <string>
#include <variant>

#include "chunk/chunk.hpp"
#include "core/poll.hpp"
#include "result/contents.hpp"

namespace parlour {

using Attributes =
    std::map<std::string, std::variant<std::string, int64_t, double, std::vector<std::string>>>;

// Prepares values on several threads, and writes them on this one, as HDF5 requires.
class WriteQueue {
 public:
  using Write = std::function<void()>;
  using Prepare = std::function<Write()>;

  explicit WriteQueue(int threads);

  // It is called by flush() at the latest, so it must own what it uses.
  void add(int64_t values, Prepare prepare);
  void flush();

 private:
  int threads_;
  std::vector<Prepare> tasks_;
  int64_t values_ = 0;  // of those tasks
};

// Writes sweep after sweep. A sweep's scales are written at once, and its values may then come in
// any order. Only one sweep is open at a time, since HDF5 needs much memory for each open dataset.
class ResultWriter : public Output {
 public:
  ResultWriter(const Path& path, const std::string& config, const Attributes& attributes,
               int threads, StopCheck check_stop);
  ~ResultWriter() override;

  void begin_sweep(const Sweep& sweep, const Layout& layout);
  void put(std::string_view dataset, int64_t first, Values values) override;
  void add_chunk(int64_t array, const Chunk& chunk);
  // Writes the sweep's digests, and gives it back for reading. No value may follow.
  StoredGroup seal_sweep();
  void end_sweep(const Attributes& attributes);

  // Once this returns, the file would outlast a power cut.
  void close();

 private:
  struct Column;

  Column& create(const Array& array);
  void name_coordinates(const Column& column) const;
  void write_scale(const Axis& dimension);

  StopCheck check_stop_;
  std::shared_ptr<hdf5::Handle> file_;
  LabelsDigest labels_;
  size_t waiting_bytes_ = 0;  // of chunks that the disk has not been asked to take

  // Of the open sweep.
  const Sweep* sweep_ = nullptr;
  std::shared_ptr<hdf5::Handle> group_;
  std::deque<Dataset> scales_;
  std::map<std::string, std::unique_ptr<Column>, std::less<>> columns_;
  std::vector<Column*> arrays_;  // in the layout's order
  WriteQueue queue_;
};

// For a copy of a whole result.
void mark_as_snapshot(const Path& path);

}  // namespace parlour
