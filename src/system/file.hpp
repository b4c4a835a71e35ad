// Files whose every fault is a Failure that names the path and the cause.
#pragma once

#include <atomic>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "core/errors.hpp"
#include "core/integers.hpp"

namespace parlour {

using Path = std::filesystem::path;

class FileFault : public Failure {
 public:
  FileFault(const std::string& message, std::string bare_cause)
      : Failure(message), cause(std::move(bare_cause)) {}

  std::string cause;
};

// Any number of threads may read one, or write at places of their own.
class File {
 public:
  enum Mode { for_reading, for_writing, for_updating };

  // Opening for writing empties the file.
  File(Path path, Mode mode);
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  const Path& path() const { return path_; }
  // Tells it from any other file, whatever their names.
  std::pair<uint64_t, uint64_t> identity() const;
  int64_t size() const;
  // Fewer than `count` bytes only at the end of the file.
  std::string read(int64_t offset, int64_t count) const;
  // The same, and gives their number.
  int64_t read_into(int64_t offset, std::span<char> bytes) const;
  void append(std::string_view bytes);
  void write_at(int64_t offset, std::string_view bytes);
  // End to end.
  void write_all_at(int64_t offset, std::span<const std::string_view> pieces);
  void resize(int64_t bytes);
  // Lets several threads write at once below that size, where the file system would make them take
  // turns. The file may grow to it, so resize() must follow.
  void make_room(int64_t bytes);

  // Only a hint, which leaves less for sync() to wait for.
  void begin_writing_to_disk(int64_t offset, int64_t count) const;
  // Returns once what was appended would outlast a power cut.
  void sync();
  // NFS and Lustre may report a failed write only now, so a writer must call this.
  void close();

 private:
  bool write_through_memory(int64_t offset, std::span<const std::string_view> pieces) const;
  void write_by_call(int64_t offset, std::span<const std::string_view> pieces);

  Path path_;
  int descriptor_;
  int64_t room_asked_for_ = 0;
  std::atomic<int64_t> room_ = 0;
  std::atomic<bool> is_being_written_ = false;
};

// Throws FileFault: "cannot <action> <path>: <what errno says>".
[[noreturn]] void fail_with_errno(std::string_view action, const Path& path);

// Whether the disk is full, over quota or failing, so that the same path may serve later.
bool is_fault_of_disk(std::error_code fault);

// Whether it begins as an HDF5 file does.
bool is_hdf5(const Path& path);

// The copy has the same permissions, except that its owner may write it.
void make_writable_copy(const Path& original, const Path& copy);

// Makes the names in a folder outlast a power cut.
void sync_folder(const Path& folder);

// Gives a whole file its name in one step, so that `target` is always either the old or the new.
// It takes over the old one's permissions. Its writer must have synced it.
void put_in_place(const Path& whole, const Path& target);

// Expands a leading ~, ~NAME, $NAME or ${NAME}, as a shell would. Refuses a variable that is unset
// or empty. `place` opens the message.
Path expanded_path(std::string_view typed, std::string_view place);

// Sixteen hex digits that no other writer will pick.
std::string unique_name();

}  // namespace parlour
