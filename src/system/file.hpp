// Files whose every fault is a Failure that names the path and the cause.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>

#include "core/integers.hpp"

namespace parlour {

using Path = std::filesystem::path;

class File {
 public:
  enum Mode { for_reading, for_writing };

  // Opening for writing empties the file.
  File(Path path, Mode mode);
  // Shares a file that is open already.
  File(Path path, int descriptor);
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  const Path& path() const { return path_; }
  int64_t size() const;
  // Fewer than `count` bytes only at the end of the file.
  std::string read(int64_t offset, int64_t count) const;
  void append(std::string_view bytes);
  // Returns once what was appended would outlast a power cut.
  void sync();
  // NFS and Lustre may report a failed write only now, so a writer must call this.
  void close();

 private:
  Path path_;
  int descriptor_;
};

// Throws Failure: "cannot <action> <path>: <what errno says>".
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
