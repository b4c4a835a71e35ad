// A journal is a shard's part (one file) or a .partial folder (a few files for each writer).
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "core/poll.hpp"
#include "journal/journal.hpp"

namespace parlour {

// Where a run saves its progress until `output` is whole.
inline Path partial_folder(const Path& output) { return output.string() + ".partial"; }

// Whether a file in a .partial folder is named as a writer's are, and so is not the user's own.
bool is_writers_file(const Path& file);

// The journal's files, in the order in which to read them.
std::vector<Path> journal_files(const Path& journal);

// Empty if `journal` is none, or has lost every copy of its header.
std::optional<JournalHeader> read_header(const Path& journal);

// The chunks seen so far.
class SeenChunks {
 public:
  // False for one that was seen before.
  bool add(const BlockChunk& found);
  // For each sweep, the blocks of `progress` of which some chunk has not been seen.
  std::vector<IndexSet> lacking(const Progress& progress) const;

 private:
  using Key = std::pair<int64_t, int64_t>;
  std::map<Key, IndexSet> seen_;   // by sweep and array
  std::map<Key, int64_t> counts_;  // by sweep and block
};

// All that is sound in a journal.
struct Recovered {
  Progress progress;
  std::vector<IndexSet> lacking_chunks;  // blocks that are counted, but must be computed again
  int64_t damaged_bytes = 0;

  int64_t whole_blocks() const;
  // Whether it has every block that it is to hold, and no damage.
  bool is_whole(const JournalHeader& header) const;
};

Recovered recover(const Path& journal, const JournalHeader& header, const StopCheck& check_stop);

// Where each sweep's chunks lie in some journals, so that they can be read sweep by sweep.
class ChunkIndex {
 public:
  explicit ChunkIndex(const JournalHeader& header)
      : header_(header), stretches_(header.sweeps.size()) {}

  // `shard` is that journal's own.
  void add(const Path& journal, std::optional<Shard> shard, const StopCheck& check_stop);
  double bytes_of(int64_t sweep) const;
  // Gives each chunk of the sweep once.
  void read(int64_t sweep, const std::function<void(const BlockChunk&)>& take);
  // Of the chunks that read() has given.
  const SeenChunks& seen_chunks() const { return seen_chunks_; }

 private:
  struct Source {
    Path file;
    uint64_t identity;
  };
  struct Stretch {
    size_t source;
    Range bytes;
  };

  JournalHeader header_;
  std::vector<Source> sources_;
  std::vector<std::vector<Stretch>> stretches_;  // by sweep
  SeenChunks seen_chunks_;
};

}  // namespace parlour
