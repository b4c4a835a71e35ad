#include "system/file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <pwd.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <cstdlib>
#include <random>
#include <utility>

#include "core/errors.hpp"

namespace parlour {

File::File(Path path, Mode mode)
    : path_(std::move(path)),
      descriptor_(open(path_.c_str(), mode == for_reading ? O_RDONLY : O_WRONLY | O_CREAT | O_TRUNC,
                       0666)) {
  if (descriptor_ < 0) fail_with_errno(mode == for_reading ? "read" : "write", path_);
}

File::File(Path path, int descriptor) : path_(std::move(path)), descriptor_(dup(descriptor)) {
  if (descriptor_ < 0) fail_with_errno("read", path_);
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

std::string File::read(int64_t offset, int64_t count) const {
  std::string bytes(count, '\0');
  int64_t filled = 0;
  while (filled < count) {
    const ssize_t got = pread(descriptor_, &bytes[filled], count - filled, offset + filled);
    if (got == 0) break;
    if (got < 0 && errno != EINTR) fail_with_errno("read", path_);
    if (got > 0) filled += got;
  }
  bytes.resize(filled);
  return bytes;
}

void File::append(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail_with_errno("write", path_);
    if (written > 0) bytes.remove_prefix(written);
  }
}

void File::sync() {
  // EINVAL: this file system has no way to sync, as some have none for folders.
  if (fsync(descriptor_) != 0 && errno != EINVAL) fail_with_errno("write", path_);
}

void fail_with_errno(std::string_view action, const Path& path) {
  const std::string cause = std::generic_category().message(errno);
  throw Failure(fmt::format("cannot {} {}: {}", action, path.string(), cause));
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
  constexpr int64_t piece = 4 << 20;
  const int64_t size = source.size();
  for (int64_t offset = 0; offset < size; offset += piece)
    target.append(source.read(offset, piece));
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
