#include "system/machine.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <vector>

#include "system/file.hpp"
#include "system/places.hpp"

namespace parlour {
namespace {

// The folders of this process's control groups, of version 1 or 2, and of all that enclose them.
std::vector<Path> control_groups() {
  std::vector<Path> folders;
  std::ifstream memberships("/proc/self/cgroup");
  std::string number;
  std::string controllers;
  std::string group;
  while (std::getline(memberships, number, ':') && std::getline(memberships, controllers, ':') &&
         std::getline(memberships, group)) {
    folders.push_back(Path("/sys/fs/cgroup") / controllers);
    for (const Path& name : Path(group).relative_path()) folders.push_back(folders.back() / name);
  }
  return folders;
}

}  // namespace

int usable_processors() {
  auto processors = static_cast<double>(allowed_processors().size());
  for (const Path& group : control_groups()) {
    double quota = 0;
    double period = 0;
    if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
      std::ifstream(group / "cpu.cfs_quota_us") >> quota;
      if (quota > 0) std::ifstream(group / "cpu.cfs_period_us") >> period;
    }
    if (quota > 0 && period > 0) processors = std::min(processors, std::ceil(quota / period));
  }
  return static_cast<int>(processors);
}

double usable_memory(int processes) {
  auto bytes = static_cast<double>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  for (const Path& group : control_groups()) {
    for (const char* name : {"memory.max", "memory.limit_in_bytes"}) {
      if (double limit = 0; std::ifstream(group / name) >> limit) bytes = std::min(bytes, limit);
    }
  }
  bytes /= processes;
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    rlimit own{};
    getrlimit(resource, &own);
    bytes = std::min(bytes, static_cast<double>(own.rlim_cur));
  }
  return bytes;
}

std::string processor_model() {
  std::ifstream facts("/proc/cpuinfo");
  for (std::string line; std::getline(facts, line);) {
    const size_t colon = line.find(": ");
    if (line.starts_with("model name") && colon != std::string::npos) return line.substr(colon + 2);
  }
  return "unknown processor";
}

}  // namespace parlour
