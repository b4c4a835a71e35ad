#include "journal/checkpoint.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>
#include <utility>

#include "core/resumable.hpp"

namespace parlour {
namespace {

constexpr std::array<std::string_view, 2> extensions{".checkpoint", ".previous"};

class CheckpointWriter : public State {
 public:
  CheckpointWriter(const Path& path, uint64_t journal)
      : file_(path, File::for_writing), journal_(journal) {}

  void close() {
    if (!waiting_.empty()) append(waiting_);
    file_.sync();
    file_.close();
  }

 private:
  static constexpr size_t record_bytes = 1 << 18;

  void transfer(std::span<std::byte> all) override {
    std::string_view bytes(reinterpret_cast<const char*>(all.data()), all.size());
    while (!bytes.empty()) {
      const std::string_view some = bytes.substr(0, record_bytes - waiting_.size());
      bytes.remove_prefix(some.size());
      if (some.size() == record_bytes) {
        append(some);
      } else if (waiting_.append(some).size() == record_bytes) {
        append(std::exchange(waiting_, {}));
      }
    }
  }

  void append(std::string_view payload) {
    const std::string frame = frame_of(RecordKind::checkpoint, journal_, payload);
    file_.write_all_at(size_, std::array<std::string_view, 2>{frame, payload});
    size_ += std::ssize(frame) + std::ssize(payload);
  }

  File file_;
  uint64_t journal_;
  int64_t size_ = 0;
  std::string waiting_;
};

std::optional<CheckpointName> name_of_checkpoint(const Path& file) {
  CheckpointName name;
  if (std::sscanf(file.filename().c_str(), "block-%ld-%ld", &name.sweep, &name.block) !=
      2)  // NOLINT(cert-err34-c): it is compared below
    return std::nullopt;
  const std::array<Path, 2> own = name.files(file.parent_path());
  return std::ranges::count(own, file) > 0 ? std::optional(name) : std::nullopt;
}

}  // namespace

std::array<Path, 2> CheckpointName::files(const Path& folder) const {
  const auto with = [&](std::string_view extension) {
    return folder / fmt::format("block-{}-{}{}", sweep, block, extension);
  };
  return {with(extensions[0]), with(extensions[1])};
}

void CheckpointName::remove_from(const Path& folder) const {
  for (const Path& file : files(folder)) unlink(file.c_str());
}

bool is_checkpoint(const Path& file) { return name_of_checkpoint(file).has_value(); }

std::set<CheckpointName> checkpoints_in(const Path& folder) {
  std::set<CheckpointName> names;
  for (const Path& file : std::filesystem::directory_iterator(folder)) {
    if (const std::optional<CheckpointName> name = name_of_checkpoint(file)) names.insert(*name);
  }
  return names;
}

void save_checkpoint(const Path& folder, CheckpointName name, uint64_t journal,
                     const VisitState& state) {
  const auto [newest, previous] = name.files(folder);
  const bool has_newest = exists(newest);
  if (has_newest) unlink(previous.c_str());  // so that there is room for two, and no more
  const Path draft = folder / ("writer-" + unique_name() + ".draft");
  try {
    CheckpointWriter writer(draft, journal);
    int64_t version = checkpoint_version;
    writer(version, name);
    state(writer);
    writer.close();
    if (has_newest) std::filesystem::rename(newest, previous);
    put_in_place(draft, newest);
  } catch (...) {
    unlink(draft.c_str());
    throw;
  }
}

CheckpointReader::CheckpointReader(const Path& file, CheckpointName name, uint64_t journal)
    : journal_(journal) {
  try {
    records_.emplace(file);
  } catch (const FileFault& fault) {
    throw UnusableCheckpoint(fault.cause);
  }
  int64_t version = 0;
  (*this)(version);
  if (version != checkpoint_version)
    throw UnusableCheckpoint("another version of Parlour saved it");
  CheckpointName found;
  (*this)(found);
  if (found != name) throw UnusableCheckpoint("it is of another block");
}

void CheckpointReader::transfer(std::span<std::byte> bytes) {
  while (!bytes.empty()) {
    if (rest_.empty()) {
      const std::optional<FoundRecord> record = records_->next();
      if (!record || records_->damaged_bytes() > 0)
        throw UnusableCheckpoint("it is damaged or cut short");
      if (record->kind != RecordKind::checkpoint || record->journal != journal_)
        throw UnusableCheckpoint("it is of other work");
      rest_ = record->payload;
    }
    const size_t count = std::min(bytes.size(), rest_.size());
    std::memcpy(bytes.data(), rest_.data(), count);
    bytes = bytes.subspan(count);
    rest_.remove_prefix(count);
  }
}

void CheckpointReader::require_end() {
  if (!rest_.empty() || records_->next())
    throw UnusableCheckpoint("it holds more than was expected");
}

}  // namespace parlour
