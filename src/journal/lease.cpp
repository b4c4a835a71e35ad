#include "journal/lease.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <fstream>
#include <optional>
#include <random>
#include <sstream>

#include "core/errors.hpp"
#include "system/process.hpp"
#include "system/threads.hpp"

namespace parlour {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr auto heartbeat_interval = 3s;
constexpr auto silence_of_the_dead = 30s;
// A holder writes its name straight after creating the file.
constexpr auto silence_of_the_nameless = 2s;

std::string first_line(const Path& path) {
  std::ifstream file(path);
  std::string line;
  std::getline(file, line);
  return line;
}

// As where /proc hides other users' processes.
constexpr const char* unknown_birth = "unknown";

// Tells a process from a later one with its number. Empty once it has ended.
std::string birth_of(pid_t process) {
  if (kill(process, 0) != 0 && errno == ESRCH) return "";
  const std::optional<ProcessStatus> status = process_status(process);
  if (!status) return unknown_birth;
  return status->has_ended ? "" : status->birth;
}

struct Holder {
  std::string host;
  pid_t process = 0;
  std::string system;  // equal only where process numbers mean the same
  std::string birth;

  static Holder self() {
    std::array<char, 256> host{};
    gethostname(host.data(), host.size() - 1);
    std::error_code no_namespaces;
    const Path process_space = std::filesystem::read_symlink("/proc/self/ns/pid", no_namespaces);
    return {
        host.data(), getpid(),
        fmt::format("{}/{}", first_line("/proc/sys/kernel/random/boot_id"), process_space.string()),
        birth_of(getpid())};
  }
  static std::optional<Holder> of(const Path& lease) {
    Holder holder;
    std::istringstream fields(first_line(lease));
    fields >> holder.host >> holder.process >> holder.system >> holder.birth;
    if (!fields || holder.process <= 0) return std::nullopt;
    return holder;
  }
  // Empty if the onlooker cannot see that process, and must go by its heartbeat.
  std::optional<bool> is_alive(const Holder& onlooker) const {
    if (host != onlooker.host || system != onlooker.system) return std::nullopt;
    if (birth == unknown_birth) return std::nullopt;
    const std::string found = birth_of(process);
    if (found == unknown_birth) return std::nullopt;
    return found == birth;
  }
  std::string line() const { return fmt::format("{} {} {} {}\n", host, process, system, birth); }
};

Path lease_path(const Path& folder, int64_t number) {
  return folder / fmt::format("lease.{}", number);
}

// 0 for any other file.
int64_t number_of(const Path& file) {
  if (file.stem() != "lease" || !file.has_extension()) return 0;
  const int64_t number = std::strtoll(file.extension().c_str() + 1, nullptr, 10);
  return file == lease_path(file.parent_path(), number) && number < largest_int32 ? number : 0;
}

// 0 if there is none.
int64_t latest_lease(const Path& folder) {
  int64_t latest = 0;
  std::error_code gone;
  for (const Path& file : std::filesystem::directory_iterator(folder, gone)) {
    latest = std::max(latest, number_of(file));
  }
  return latest;
}

// Opening it makes NFS ask the server. Empty if it is gone.
std::optional<std::chrono::seconds> touched_at(const Path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY);
  if (descriptor < 0 && (errno == ENOENT || errno == ESTALE)) return std::nullopt;
  if (descriptor < 0) fail_with_errno("read", path);
  struct stat status {};
  fstat(descriptor, &status);
  close(descriptor);
  return std::chrono::seconds(status.st_mtime);
}

bool touch(const Path& path) { return utimensat(AT_FDCWD, path.c_str(), nullptr, 0) == 0; }

// Empty once the holder is known to be dead or done.
std::optional<Holder> living_holder(const Path& lease, const Lease::Waiting& waiting) {
  const Holder self = Holder::self();
  const auto last_beat = touched_at(lease);
  if (!last_beat) return std::nullopt;
  // Hosts' clocks differ, so the lease's age is taken by the file system's.
  touch(lease.parent_path());
  const auto age = std::max(0s, touched_at(lease.parent_path()).value_or(0s) - *last_beat);
  for (const auto start = Clock::now();; std::this_thread::sleep_for(100ms)) {
    std::optional<Holder> holder = Holder::of(lease);
    const std::optional<bool> is_alive = holder ? holder->is_alive(self) : std::nullopt;
    if (is_alive.has_value()) return *is_alive ? holder : std::nullopt;
    const auto beat = touched_at(lease);
    if (!beat) return std::nullopt;
    if (holder && beat != last_beat) return holder;
    const auto silence = age + (Clock::now() - start);
    if (silence > (holder ? silence_of_the_dead : silence_of_the_nameless)) return std::nullopt;
    if (holder) waiting(holder->host);
  }
}

// False if another process was quicker, or has just taken the folder away.
bool create_lease(const Path& lease) {
  const int descriptor = open(lease.c_str(), O_WRONLY | O_CREAT | O_EXCL, 0666);
  if (descriptor < 0 && (errno == EEXIST || errno == ENOENT)) return false;
  if (descriptor < 0) fail_with_errno("write", lease);
  close(descriptor);
  try {
    File file(lease, File::for_writing);
    file.append(Holder::self().line());
    file.close();
  } catch (const Failure&) {
    unlink(lease.c_str());
    throw;
  }
  return true;
}

}  // namespace

Lease::Lease(Path folder, const Waiting& waiting) : folder_(std::move(folder)) {
  while (!try_to_take(waiting)) {
    // Two that have withdrawn in each other's favour must not meet again.
    std::this_thread::sleep_for(std::chrono::milliseconds(std::random_device()() % 200));
  }
}

Lease::~Lease() { give_up(); }

bool Lease::try_to_take(const Waiting& waiting) {
  number_ = latest_lease(folder_) + 1;
  if (const auto holder = living_holder(lease_path(folder_, number_ - 1), waiting)) {
    throw BadInput(
        fmt::format("{} is in use by another run (process {} on {}); wait for it to end, or write "
                    "to another file with -o",
                    folder_.string(), holder->process, holder->host));
  }
  create_directory(folder_);  // a holder that finishes takes it away
  if (!create_lease(lease_path(folder_, number_))) return false;
  try {
    heartbeat_ = repeat_every(heartbeat_interval, [this] { show_life(); });
    if (outlives_the_others(waiting)) return true;
  } catch (...) {
    give_up();
    throw;
  }
  give_up();
  return false;
}

// When a holder leaves, the numbers begin again, so a newcomer may have taken a lower one. Each
// creates its own lease before it looks, so of two rivals at least one sees the other.
bool Lease::outlives_the_others(const Waiting& waiting) const {
  for (const Path& file : std::filesystem::directory_iterator(folder_)) {
    if (number_of(file) == 0 || number_of(file) == number_) continue;
    if (living_holder(file, waiting)) return false;
    unlink(file.c_str());
  }
  return true;
}

void Lease::give_up() {
  heartbeat_ = {};
  const Path lease = lease_path(folder_, number_);
  const std::optional<Holder> holder = Holder::of(lease);
  if (holder && holder->line() == Holder::self().line()) unlink(lease.c_str());
}

void Lease::show_life() {
  if (!touch(lease_path(folder_, number_)) && errno == ENOENT) lost_ = true;
}

}  // namespace parlour
