// A journal is a shard's part (one file) or a .partial folder (a few files for each writer).
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "core/poll.hpp"
#include "journal/journal.hpp"

namespace parlour {

// Whether a file in a .partial folder is named as a writer's are, and so is not the user's own.
bool is_writers_file(const Path& file);

// The journal's files, in the order in which to read them.
std::vector<Path> journal_files(const Path& journal);

// Empty if `journal` is none, or has lost every copy of its header.
std::optional<JournalHeader> read_header(const Path& journal);

// The chunks seen so far.
class ChunkRoll {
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
};

Recovered recover(const Path& journal, const JournalHeader& header, const StopCheck& check_stop);

// Gives each chunk of the journal that `roll` has not seen.
void read_chunks(const Path& journal, const JournalHeader& header, ChunkRoll& roll,
                 const std::function<void(const BlockChunk&)>& take);

}  // namespace parlour
