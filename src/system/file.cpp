#include "system/file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <linux/magic.h>
#include <pwd.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <climits>
#include <cstdlib>
#include <random>
#include <utility>
#include <vector>

#include "core/errors.hpp"
#include "core/integers.hpp"
#include "core/parallel.hpp"

namespace parlour {

namespace {

int flags_of(File::Mode mode) {
  if (mode == File::for_writing) return O_RDWR | O_CREAT | O_TRUNC;
  return mode == File::for_updating ? O_RDWR : O_RDONLY;
}

}  // namespace

File::File(Path path, Mode mode)
    : path_(std::move(path)), descriptor_(open(path_.c_str(), flags_of(mode), 0666)) {
  if (descriptor_ < 0) fail_with_errno(mode == for_reading ? "read" : "write", path_);
}

File::~File() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

void File::close() {
  if (::close(std::exchange(descriptor_, -1)) != 0 && errno != EINTR)
    fail_with_errno("write", path_);
}

int64_t File::size() const {
  struct stat status {};
  if (fstat(descriptor_, &status) != 0) fail_with_errno("read", path_);
  return status.st_size;
}

std::pair<uint64_t, uint64_t> File::identity() const {
  struct stat status {};
  fstat(descriptor_, &status);
  return {status.st_dev, status.st_ino};
}

std::string File::read(int64_t offset, int64_t count) const {
  std::string bytes(count, '\0');
  bytes.resize(read_into(offset, bytes));
  return bytes;
}

int64_t File::read_into(int64_t offset, std::span<char> bytes) const {
  int64_t filled = 0;
  while (filled < std::ssize(bytes)) {
    const ssize_t got = pread(descriptor_, &bytes[filled], bytes.size() - filled, offset + filled);
    if (got == 0) break;
    if (got < 0 && errno != EINTR) fail_with_errno("read", path_);
    if (got > 0) filled += got;
  }
  return filled;
}

void File::append(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail_with_errno("write", path_);
    if (written > 0) bytes.remove_prefix(written);
  }
}

void File::write_at(int64_t offset, std::string_view bytes) { write_all_at(offset, {&bytes, 1}); }

void File::write_all_at(int64_t offset, std::span<const std::string_view> pieces) {
  const bool is_first = !is_being_written_.exchange(true);
  if (is_first || !write_through_memory(offset, pieces)) write_by_call(offset, pieces);
  if (is_first) is_being_written_ = false;
}

// A file in memory takes one write at a time, which is then the slowest step of a large node. Its
// pages can be filled by all threads at once, at twice the cost. On a disk that gains nothing.
void File::make_room(int64_t bytes) {
  if (bytes <= room_asked_for_) return;
  room_asked_for_ = bytes;
  struct statfs system {};
  if (fstatfs(descriptor_, &system) != 0 || system.f_type != TMPFS_MAGIC) return;
  // Unlike ftruncate, this never cuts off what another thread has just written.
  if (fallocate(descriptor_, 0, bytes - 1, 1) == 0) room_ = bytes;
}

bool File::write_through_memory(int64_t offset, std::span<const std::string_view> pieces) const {
  constexpr int64_t least_worth_mapping = 1 << 16;
  constexpr int populate_for_writing = 23;  // MADV_POPULATE_WRITE, which older headers lack
  int64_t end = offset;
  for (const std::string_view piece : pieces) end += std::ssize(piece);
  if (end > room_ || end - offset < least_worth_mapping) return false;
  const int64_t first = offset - offset % sysconf(_SC_PAGESIZE);
  void* const pages = mmap(nullptr, end - first, PROT_WRITE, MAP_SHARED, descriptor_, first);
  if (pages == MAP_FAILED) return false;
  // If there is no room this fails, where merely touching a page would end the process.
  const bool has_pages = madvise(pages, end - first, populate_for_writing) == 0;
  char* next = static_cast<char*>(pages) + (offset - first);
  for (const std::string_view piece : pieces) {
    if (has_pages) next = std::ranges::copy(piece, next).out;
  }
  munmap(pages, end - first);
  return has_pages;
}

void File::write_by_call(int64_t offset, std::span<const std::string_view> pieces) {
  std::vector<iovec> all;
  for (const std::string_view piece : pieces) {
    if (!piece.empty()) all.push_back({const_cast<char*>(piece.data()), piece.size()});
  }
  for (std::span left(all); !left.empty();) {
    const auto count = static_cast<int>(std::min<size_t>(left.size(), IOV_MAX));
    const ssize_t written = pwritev(descriptor_, left.data(), count, offset);
    if (written < 0 && errno != EINTR) fail_with_errno("write", path_);
    for (size_t done = std::max<ssize_t>(written, 0); done > 0;) {
      const size_t of_piece = std::min(done, left[0].iov_len);
      left[0] = {static_cast<char*>(left[0].iov_base) + of_piece, left[0].iov_len - of_piece};
      if (left[0].iov_len == 0) left = left.subspan(1);
      offset += static_cast<int64_t>(of_piece);
      done -= of_piece;
    }
  }
}

void File::resize(int64_t bytes) {
  room_asked_for_ = 0;
  room_ = 0;
  if (ftruncate(descriptor_, bytes) != 0) fail_with_errno("write", path_);
}

void File::begin_writing_to_disk(int64_t offset, int64_t count) const {
  sync_file_range(descriptor_, offset, count, SYNC_FILE_RANGE_WRITE);
}

void File::sync() {
  // EINVAL: this file system has no way to sync, as some have none for folders.
  if (fsync(descriptor_) != 0 && errno != EINVAL) fail_with_errno("write", path_);
}

void fail_with_errno(std::string_view action, const Path& path) {
  const std::string cause = std::generic_category().message(errno);
  throw FileFault(fmt::format("cannot {} {}: {}", action, path.string(), cause), cause);
}

bool is_fault_of_disk(std::error_code fault) {
  return fault.value() == ENOSPC || fault.value() == EDQUOT || fault.value() == EIO;
}

bool is_hdf5(const Path& path) {
  constexpr std::string_view signature = "\x89HDF\r\n\x1a\n";
  return is_regular_file(path) &&
         File(path, File::for_reading).read(0, signature.size()) == signature;
}

// std::filesystem::copy_file calls a full disk an input/output error.
void make_writable_copy(const Path& original, const Path& copy) {
  const File source(original, File::for_reading);
  File target(copy, File::for_writing);
  std::error_code has_no_permissions;  // as some file systems have none
  permissions(copy, status(original).permissions() | std::filesystem::perms::owner_write,
              has_no_permissions);
  target.make_room(source.size());
  constexpr int64_t piece = 1 << 20;
  for_each_in_parallel(divide_up(source.size(), piece), [&](int64_t i) {
    target.write_at(i * piece, source.read(i * piece, piece));
  });
  target.close();
}

void sync_folder(const Path& folder) {
  File(folder.empty() ? "." : folder, File::for_reading).sync();
}

void put_in_place(const Path& whole, const Path& target) {
  if (struct stat old{}; stat(target.c_str(), &old) == 0) {
    // The old file's rights for its group are not for another group.
    const bool has_its_group = chown(whole.c_str(), static_cast<uid_t>(-1), old.st_gid) == 0;
    chmod(whole.c_str(), old.st_mode & (has_its_group ? 0777 : 0707));
  }
  if (rename(whole.c_str(), target.c_str()) != 0) fail_with_errno("write", target);
  sync_folder(target.parent_path());
}

Path expanded_path(std::string_view typed, std::string_view place) {
  const auto value_of = [&](std::string_view name) {
    const char* value = std::getenv(std::string(name).c_str());
    if (value != nullptr && *value != '\0') return std::string(value);
    throw BadInput(fmt::format("{}: the variable {} is not set; set it, or write the path in full",
                               place, name));
  };
  if (typed.starts_with('~')) {
    const std::string user(typed.substr(1, typed.find('/') - 1));
    const std::string rest(typed.substr(1 + user.size()));
    if (user.empty()) return value_of("HOME") + rest;
    if (const passwd* account = getpwnam(user.c_str())) return account->pw_dir + rest;
  } else if (typed.starts_with("${") && typed.find('}') != std::string_view::npos) {
    const size_t end = typed.find('}');
    return value_of(typed.substr(2, end - 2)).append(typed.substr(end + 1));
  } else if (typed.starts_with('$')) {
    const auto is_in_name = [](unsigned char letter) {
      return letter == '_' || std::isalnum(letter) != 0;
    };
    const std::string_view name(typed.begin() + 1,
                                std::find_if_not(typed.begin() + 1, typed.end(), is_in_name));
    if (!name.empty()) return value_of(name).append(typed.substr(1 + name.size()));
  }
  return typed;
}

std::string unique_name() {
  std::random_device entropy;
  return fmt::format("{:08x}{:08x}", entropy(), entropy());
}

}  // namespace parlour
