// One process's files in a .partial folder. Chunks are appended to .chunks files as they come.
// Finished blocks gather in memory until save() appends them, as one record, to a .totals file,
// which is now and then rewritten as a single sum, so that it does not grow with the run.
#pragma once

#include <memory>
#include <mutex>
#include <optional>

#include "journal/journal.hpp"
#include "journal/pool.hpp"

namespace parlour {

class JournalWriter {
 public:
  // One of several writers.
  JournalWriter(Path folder, JournalHeader header);
  // The lead writer, which alone may be at work when it starts: it takes over all that the folder's
  // .totals files held.
  JournalWriter(Path folder, JournalHeader header, Progress earlier);

  const Path& folder() const { return folder_; }
  uint64_t identity() const { return identity_; }

  // These three may be called from any thread.
  void sync_chunks();
  void add_chunk(const BlockChunk& chunk);
  void add_block(int64_t sweep, SweepProgress&& finished);

  // Once this returns, a kill loses nothing that was added.
  void save();
  // Once this returns, a power cut loses nothing that was saved.
  void sync();

  // Only while no thread adds or saves.
  const Progress& saved() const { return saved_; }
  // Gives what was saved. NFS keeps a file that is removed while open, and with it the folder.
  Progress close();

 private:
  std::unique_ptr<File> begin_totals(const Path& path) const;
  void rewrite_totals();
  std::shared_ptr<File> new_chunk_file();

  const Path folder_;
  const JournalHeader header_;
  const uint64_t identity_ = header_.identity();
  const std::string name_ = "writer-" + unique_name();

  // The system lets one thread at a time write to a file.
  Pool<File> free_chunk_files_{16};
  std::mutex listing_;
  std::vector<std::shared_ptr<File>> chunk_files_;

  // Each may come to hold as much as the totals do.
  Pool<Progress> unsaved_{4};

  Path totals_path_ = folder_ / (name_ + ".totals");
  std::unique_ptr<File> totals_;
  int64_t rewritten_size_ = 0;
  Progress saved_{header_};
};

// Makes a folder whose writers have closed outlast a power cut.
void sync_journal(const Path& folder);

// Writes the header and the progress. Each stands twice, since to lose it would be to lose all.
void write_opening(File& file, const JournalHeader& header, const Progress& progress);

}  // namespace parlour
