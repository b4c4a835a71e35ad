#include "journal/index.hpp"

#include "core/parallel.hpp"
#include "journal/reader.hpp"
#include "journal/shards.hpp"

#include <algorithm>
#include <numeric>
#include <set>
#include <utility>

namespace parlour {

JournalIndex::JournalIndex(const JournalHeader& header, std::span<const Journal> journals,
                           StopCheck check_stop)
    : header_(header),
      check_stop_(std::move(check_stop)),
      first_journal_(journals[0].path),
      stretches_(header.sweeps.size()) {
  JournalHeader of_journal = header;
  for (const Journal& journal : journals) {
    first_sources_.push_back(sources_.size());
    of_journal.shard = journal.shard;
    const uint64_t identity = of_journal.identity();
    for (const Path& file : journal_files(journal.path)) sources_.push_back({file, identity});
  }
  first_sources_.push_back(sources_.size());
  std::vector<size_t> all(sources_.size());
  std::iota(all.begin(), all.end(), 0);
  scan_all(all);
}

void JournalIndex::find_new_chunks() {
  std::vector<size_t> growing;
  for (const Path& file : journal_files(first_journal_)) {
    if (file.extension() != ".chunks") continue;
    growing.push_back(std::ranges::find(sources_, file, &Source::file) - sources_.begin());
    if (growing.back() == sources_.size()) sources_.push_back({file, sources_.at(0).identity});
  }
  scan_all(growing);
}

void JournalIndex::scan_all(std::span<const size_t> sources) {
  std::vector<std::vector<Stretch>> found(sources.size());
  for_each_in_parallel(std::ssize(sources), [&](int64_t i) { found[i] = scan(sources[i]); });
  std::set<int64_t> grown;
  for (const std::vector<Stretch>& of_source : found) {
    for (const Stretch& stretch : of_source) {
      stretches_[stretch.sweep].push_back(stretch);
      bytes_found_ += static_cast<double>(stretch.bytes.size());
      grown.insert(stretch.sweep);
    }
  }
  // Neighbours in the sweep are then read together, which suits HDF5's index of their places.
  for (const int64_t sweep : grown)
    std::ranges::sort(stretches_[sweep], std::greater(), &Stretch::first_block);
}

std::vector<JournalIndex::Stretch> JournalIndex::scan(size_t source) {
  constexpr int64_t most_bytes_together = 1 << 20;
  constexpr int64_t most_chunks_together = 256;
  std::vector<Stretch> found;
  RecordReader reader(sources_[source].file, {sources_[source].scanned, largest_int64});
  while (const std::optional<FoundRecord> record = reader.skim()) {
    check_stop_();
    sources_[source].scanned = record->bytes.end;
    if (record->journal != sources_[source].identity) continue;
    if (record->kind == RecordKind::progress) sources_[source].progress.push_back(record->bytes);
    if (record->kind != RecordKind::chunk) continue;
    const std::optional<BlockChunk> owner = BlockChunk::owner_of(record->payload, header_);
    if (!owner) {
      damaged_bytes_ += record->bytes.size();
      continue;
    }
    const bool goes_on = !found.empty() && found.back().sweep == owner->sweep &&
                         found.back().bytes.end == record->bytes.begin &&
                         found.back().bytes.size() < most_bytes_together &&
                         found.back().chunks < most_chunks_together;
    if (!goes_on) found.push_back({source, record->bytes, owner->sweep, owner->block});
    found.back().bytes.end = record->bytes.end;
    ++found.back().chunks;
  }
  damaged_bytes_ += reader.damaged_bytes();
  return found;
}

Progress JournalIndex::progress_of(size_t journal) {
  Progress progress(header_);
  for (size_t source = first_sources_[journal]; source < first_sources_[journal + 1]; ++source) {
    if (sources_[source].progress.empty()) continue;
    RecordReader reader(sources_[source].file);
    for (const Range bytes : sources_[source].progress) {
      check_stop_();
      for (const FoundRecord& record : reader.all_in(bytes)) {
        if (record.journal == sources_[source].identity && record.kind == RecordKind::progress)
          progress.merge(Progress::of(record.payload, header_));
      }
    }
    damaged_bytes_ += reader.damaged_bytes();
  }
  return progress;
}

void JournalIndex::read_chunks(int64_t sweep, const TakeChunks& take) {
  const std::vector<Stretch> all = std::exchange(stretches_[sweep], {});
  for_each_in_parallel(std::ssize(all), [&](int64_t i) { read(all[all.size() - 1 - i], take); });
}

bool JournalIndex::read_some_chunks(int64_t sweep, const TakeChunks& take) {
  if (stretches_[sweep].empty()) return false;
  read(stretches_[sweep].back(), take);
  stretches_[sweep].pop_back();
  return true;
}

void JournalIndex::read(const Stretch& stretch, const TakeChunks& take) {
  check_stop_();
  const Source& source = sources_[stretch.source];
  RecordReader reader(source.file);
  std::vector<BlockChunk> chunks;
  for (const FoundRecord& record : reader.all_in(stretch.bytes)) {
    if (record.journal != source.identity || record.kind != RecordKind::chunk) continue;
    const BlockChunk found = BlockChunk::of(record.payload, header_);
    if (found.sweep == stretch.sweep) chunks.push_back(found);
  }
  damaged_bytes_ += reader.damaged_bytes();
  drop_repeats(chunks);
  take(chunks);
}

void JournalIndex::drop_repeats(std::vector<BlockChunk>& chunks) {
  const std::lock_guard lock(seeing_);
  std::erase_if(chunks, [&](const BlockChunk& found) {
    const bool is_new = seen_[{found.sweep, found.array}].insert(found.chunk.index);
    if (is_new) ++counts_[{found.sweep, found.block}];
    return !is_new;
  });
}

double JournalIndex::bytes_of_chunks(int64_t sweep) const {
  int64_t bytes = 0;
  for (const Stretch& stretch : stretches_[sweep]) bytes += stretch.bytes.size();
  return static_cast<double>(bytes);
}

std::vector<IndexSet> JournalIndex::lacking_chunks(const Progress& progress) const {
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
  JournalIndex index(header, std::array{Journal{journal, header.shard}}, check_stop);
  Recovered found{index.progress_of(0)};
  for (int64_t sweep = 0; sweep < std::ssize(header.sweeps); ++sweep)
    index.read_chunks(sweep, [](std::span<const BlockChunk> /*chunks*/) {});
  found.lacking_chunks = index.lacking_chunks(found.progress);
  found.damaged_bytes = index.damaged_bytes();
  return found;
}

}  // namespace parlour
