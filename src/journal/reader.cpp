#include "journal/reader.hpp"

#include <algorithm>

#include "journal/shards.hpp"

namespace parlour {

bool is_writers_file(const Path& file) {
  return file.filename() == "all.totals" || file.filename().string().starts_with("writer-");
}

std::vector<Path> journal_files(const Path& journal) {
  if (!is_directory(journal)) return {journal};
  std::vector<Path> files;
  for (const Path& file : std::filesystem::directory_iterator(journal)) {
    if (is_writers_file(file) && file.extension() != ".draft") files.push_back(file);
  }
  std::ranges::sort(files);
  return files;
}

std::optional<JournalHeader> read_header(const Path& journal) {
  // The second copy follows the first, and no header is this long.
  constexpr int64_t most_before_header = int64_t{1} << 28;
  for (const Path& file : journal_files(journal)) {
    // A result can be far too long to search for a record.
    if (!is_regular_file(file) || is_hdf5(file)) continue;
    RecordReader reader(file, {0, most_before_header});
    const std::optional<Record> first = reader.next();
    if (first && first->kind == RecordKind::header) return JournalHeader::of(*first);
  }
  return std::nullopt;
}

bool SeenChunks::add(const BlockChunk& found) {
  if (!seen_[{found.sweep, found.array}].insert(found.chunk.index)) return false;
  ++counts_[{found.sweep, found.block}];
  return true;
}

std::vector<IndexSet> SeenChunks::lacking(const Progress& progress) const {
  std::vector<IndexSet> blocks(progress.sweeps.size());
  for (int64_t sweep = 0; sweep < std::ssize(blocks); ++sweep) {
    for (const auto& [block, chunks] : progress.sweeps[sweep].chunk_counts) {
      const auto count = counts_.find({sweep, block});
      if (count == counts_.end() || count->second != chunks) blocks[sweep].insert(block);
    }
  }
  return blocks;
}

int64_t Recovered::whole_blocks() const {
  int64_t count = progress.blocks();
  for (const IndexSet& blocks : lacking_chunks) count -= blocks.size();
  return count;
}

bool Recovered::is_whole(const JournalHeader& header) const {
  return damaged_bytes == 0 && whole_blocks() == blocks_due(header);
}

Recovered recover(const Path& journal, const JournalHeader& header, const StopCheck& check_stop) {
  const uint64_t identity = header.identity();
  Recovered found{Progress(header)};
  SeenChunks seen_chunks;
  for (const Path& file : journal_files(journal)) {
    RecordReader reader(file);
    while (const std::optional<Record> record = reader.next()) {
      check_stop();
      if (record->journal != identity) continue;
      if (record->kind == RecordKind::chunk) seen_chunks.add(BlockChunk::of(*record, header));
      if (record->kind == RecordKind::progress) found.progress.merge(Progress::of(*record, header));
    }
    found.damaged_bytes += reader.damaged_bytes();
  }
  found.lacking_chunks = seen_chunks.lacking(found.progress);
  return found;
}

void ChunkIndex::add(const Path& journal, std::optional<Shard> shard, const StopCheck& check_stop) {
  // A chunk's payload opens with its sweep's number, in at most this many bytes.
  constexpr int64_t opening_bytes = 3;
  header_.shard = shard;
  const uint64_t identity = header_.identity();
  for (const Path& file : journal_files(journal)) {
    const size_t source = sources_.size();
    sources_.push_back({file, identity});
    RecordReader reader(file);
    for (int64_t begin = 0; const auto record = reader.next(opening_bytes);
         begin = reader.offset()) {
      check_stop();
      const std::optional<int64_t> sweep = BlockChunk::sweep_of(*record, header_);
      if (record->journal != identity || !sweep) continue;
      std::vector<Stretch>& found = stretches_[*sweep];
      if (found.empty() || found.back().source != source || found.back().bytes.end != begin) {
        found.push_back({source, {begin, begin}});
      }
      found.back().bytes.end = reader.offset();
    }
  }
}

double ChunkIndex::bytes_of(int64_t sweep) const {
  int64_t bytes = 0;
  for (const Stretch& stretch : stretches_[sweep]) bytes += stretch.bytes.size();
  return static_cast<double>(bytes);
}

void ChunkIndex::read(int64_t sweep, const std::function<void(const BlockChunk&)>& take) {
  for (const Stretch& stretch : stretches_[sweep]) {
    const Source& source = sources_[stretch.source];
    RecordReader reader(source.file, stretch.bytes);
    while (const std::optional<Record> record = reader.next()) {
      if (record->journal != source.identity || record->kind != RecordKind::chunk) continue;
      const BlockChunk found = BlockChunk::of(*record, header_);
      if (found.sweep == sweep && seen_chunks_.add(found)) take(found);
    }
  }
}

}  // namespace parlour
