// Turns journals into the file that users keep. A plain run, an MPI run and `merge` all end here.
#pragma once

#include <vector>

#include "engine/job.hpp"
#include "journal/index.hpp"
#include "journal/reader.hpp"
#include "result/writer.hpp"

namespace parlour {

// A result on its way from some journals. The file and its sweeps may have been begun early.
struct Publishing {
  std::unique_ptr<JournalIndex> journals;
  std::unique_ptr<ResultWriter> file;
  std::map<int64_t, std::unique_ptr<SweepWriter>> sweeps;
};

void add_chunks(std::span<const BlockChunk> chunks, SweepWriter& sweep);

// `progress` is the sum of the journals', and must have every block.
void write_result(const Path& path, const Job& job, const Progress& progress, Publishing begun,
                  const RunOptions& options, const StopCheck& check_stop);

// The same, marked as a snapshot, from whatever the journals hold. An unfinished sweep is left
// out unless it is sampled.
void write_snapshot(const Path& path, const Job& job, const Recovered& found,
                    JournalIndex& journals, const RunOptions& options);

// A shard's part: its journal as one file, with nothing twice.
void write_part(const Path& path, const Job& job, const Progress& progress, JournalIndex& journal,
                const RunOptions& options);

}  // namespace parlour
