// Turns journals into the file that users keep. A plain run, an MPI run and `merge` all end here.
#pragma once

#include <vector>

#include "engine/job.hpp"
#include "journal/reader.hpp"

namespace parlour {

struct Journal {
  Path path;
  std::optional<Shard> shard;
};

// `progress` is the sum of the journals', and must have every block.
void write_result(const Path& path, const Job& job, const Progress& progress,
                  const std::vector<Journal>& journals, const RunOptions& options,
                  const StopCheck& check_stop);

// The same, marked as a snapshot, from whatever the journals hold. An unfinished sweep is left
// out unless it is sampled.
void write_snapshot(const Path& path, const Job& job, const Recovered& found,
                    const std::vector<Journal>& journals, const RunOptions& options);

// A shard's part: its journal as one file, with nothing twice.
void write_part(const Path& path, const Job& job, const Progress& progress, const Path& journal,
                const RunOptions& options, const StopCheck& check_stop);

}  // namespace parlour
