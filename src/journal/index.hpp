// Reads journals on all threads. One pass over the records' frames finds where everything lies, and
// each chunk is then read and checked once, when it is wanted.
#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "core/poll.hpp"
#include "journal/journal.hpp"

namespace parlour {

struct Journal {
  Path path;
  std::optional<Shard> shard;
};

class JournalIndex {
 public:
  // The journals differ from `header` only in their shards. Any thread may call `check_stop`.
  JournalIndex(const JournalHeader& header, std::span<const Journal> journals,
               StopCheck check_stop);

  // What one of the journals has saved. Any thread may ask.
  Progress progress_of(size_t journal);

  // For a single journal that is still being written.
  void find_new_chunks();

  using TakeChunks = std::function<void(std::span<const BlockChunk>)>;
  // Gives each sound chunk of the sweep once, some at a time and on several threads at once.
  void read_chunks(int64_t sweep, const TakeChunks& take);
  // Gives a few of those now, and false if none is left.
  bool read_some_chunks(int64_t sweep, const TakeChunks& take);
  // Of those still to be read, and of all that have been found.
  double bytes_of_chunks(int64_t sweep) const;
  double bytes_found() const { return bytes_found_; }

  // For each sweep, the blocks of `progress` of which read_chunks() has not given every chunk.
  std::vector<IndexSet> lacking_chunks(const Progress& progress) const;

  // Of all that has been read so far.
  int64_t damaged_bytes() const { return damaged_bytes_; }

 private:
  struct Source {
    Path file;
    uint64_t identity;
    int64_t scanned = 0;          // up to the end of its last sound record
    std::vector<Range> progress;  // where those records lie
  };
  // Some chunks in a row, which are read at one go.
  struct Stretch {
    size_t source;
    Range bytes;
    int64_t sweep;
    int64_t first_block;
    int64_t chunks = 0;
  };
  using Key = std::pair<int64_t, int64_t>;

  void scan_all(std::span<const size_t> sources);
  std::vector<Stretch> scan(size_t source);
  void read(const Stretch& stretch, const TakeChunks& take);
  void drop_repeats(std::vector<BlockChunk>& chunks);

  const JournalHeader& header_;
  const StopCheck check_stop_;
  const Path first_journal_;
  std::vector<Source> sources_;
  std::vector<size_t> first_sources_;            // of each journal, and then the end of the last
  std::vector<std::vector<Stretch>> stretches_;  // by sweep, with the first to be read last
  double bytes_found_ = 0;
  std::atomic<int64_t> damaged_bytes_ = 0;

  std::mutex seeing_;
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

}  // namespace parlour
