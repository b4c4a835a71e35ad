#include "journal/writer.hpp"

#include <utility>

#include "journal/reader.hpp"

namespace parlour {

JournalWriter::JournalWriter(Path folder, JournalHeader header)
    : folder_(std::move(folder)), header_(std::move(header)) {
  totals_ = begin_totals(totals_path_);
}

// The lead's file is read first. If a kill leaves the others behind, their blocks are then known
// already, and their records are passed over.
JournalWriter::JournalWriter(Path folder, JournalHeader header, Progress earlier)
    : folder_(std::move(folder)),
      header_(std::move(header)),
      totals_path_(folder_ / "all.totals"),
      saved_(std::move(earlier)) {
  if (saved_.blocks() > 0) {
    rewrite_totals();
  } else {
    totals_ = begin_totals(totals_path_);
  }
  for (const Path& file : journal_files(folder_)) {
    if (file.extension() == ".totals" && file != totals_path_) remove(file);
  }
}

void JournalWriter::add_chunk(const BlockChunk& chunk) {
  const std::string bytes = chunk.record(identity_).framed();
  free_chunk_files_.borrow([&](std::shared_ptr<File>& borrowed) {
    // A file whose write fails is not given back, so nothing ever follows a torn record.
    std::shared_ptr<File> file = borrowed ? std::move(borrowed) : new_chunk_file();
    file->append(bytes);
    borrowed = std::move(file);
  });
}

std::shared_ptr<File> JournalWriter::new_chunk_file() {
  const auto file =
      std::make_shared<File>(folder_ / ("writer-" + unique_name() + ".chunks"), File::for_writing);
  const std::lock_guard lock(listing_);
  return chunk_files_.emplace_back(file);
}

void JournalWriter::add_block(int64_t sweep, SweepProgress&& finished) {
  unsaved_.borrow([&](std::shared_ptr<Progress>& some) {
    if (!some) some = std::make_shared<Progress>(header_);
    some->sweeps[sweep].merge(std::move(finished));
  });
}

void JournalWriter::save() {
  Progress fresh(header_);
  for (const std::shared_ptr<Progress>& some : unsaved_.take_all()) fresh.merge(std::move(*some));
  if (fresh.blocks() == 0) return;
  saved_.prepare_to_merge(fresh);  // so that the file never holds records that cannot be summed
  totals_->append(fresh.record(identity_).framed());
  saved_.merge(std::move(fresh));
  constexpr int64_t slack = 1 << 20;
  if (totals_->size() > 2 * rewritten_size_ + slack) rewrite_totals();
}

void JournalWriter::sync_chunks() {
  std::unique_lock lock(listing_);
  const std::vector<std::shared_ptr<File>> files = chunk_files_;
  lock.unlock();
  for (const std::shared_ptr<File>& file : files) file->sync();
}

void JournalWriter::sync() {
  sync_chunks();
  totals_->sync();
  sync_folder(folder_);
}

Progress JournalWriter::close() {
  for (const std::shared_ptr<File>& file : chunk_files_) file->close();
  totals_->close();
  return std::move(saved_);
}

std::unique_ptr<File> JournalWriter::begin_totals(const Path& path) const {
  auto file = std::make_unique<File>(path, File::for_writing);
  write_opening(*file, header_, saved_);
  return file;
}

// The old file stays in use unless the new one takes its place.
void JournalWriter::rewrite_totals() {
  std::unique_ptr<File> draft = begin_totals(folder_ / (name_ + ".draft"));
  draft->sync();
  std::filesystem::rename(draft->path(), totals_path_);
  totals_ = std::move(draft);
  rewritten_size_ = totals_->size();
  sync_folder(folder_);
}

void sync_journal(const Path& folder) {
  for (const Path& file : journal_files(folder)) File(file, File::for_reading).sync();
  sync_folder(folder);
}

void write_opening(File& file, const JournalHeader& header, const Progress& progress) {
  for (const Record& record : {header.record(), progress.record(header.identity())}) {
    const std::string bytes = record.framed();
    file.append(bytes);
    file.append(bytes);
  }
}

}  // namespace parlour
