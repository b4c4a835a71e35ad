#include "system/places.hpp"

#include <omp.h>
#include <sched.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

namespace parlour {
namespace {

// Each cpu_set_t holds 1,024 processors.
using Mask = std::array<cpu_set_t, 16>;

// Those taken from another process. OpenMP's places know only the ones that this one began with.
Processors other_processors;

Processors affinity_of(pid_t process) {
  Mask mask{};
  sched_getaffinity(process, sizeof mask, mask.data());
  Processors processors;
  for (int number = 0; number < static_cast<int>(8 * sizeof mask); ++number) {
    if (CPU_ISSET_S(number, sizeof mask, mask.data())) processors.push_back(number);
  }
  return processors;
}

Processors processors_in(const Places& some) {
  Processors processors;
  std::set<int> seen;
  for (const Processors& place : some) {
    for (const int number : place) {
      if (seen.insert(number).second) processors.push_back(number);
    }
  }
  return processors;
}

}  // namespace

Places places_of_openmp() {
  Places found;
  if (omp_get_proc_bind() == omp_proc_bind_false) return found;
  for (int place = 0; place < omp_get_num_places(); ++place) {
    found.emplace_back(omp_get_place_num_procs(place));
    omp_get_place_proc_ids(place, found.back().data());
  }
  return found;
}

Places places() {
  Places found = places_of_openmp();
  if (found.empty() || other_processors.empty()) return found;
  found.clear();
  for (const int number : other_processors) found.push_back({number});
  return found;
}

Processors allowed_processors() {
  const Places pinned = places();
  return pinned.empty() ? affinity_of(0) : processors_in(pinned);
}

void take_processors_of(pid_t process) {
  other_processors = affinity_of(process);
  pin_this_thread(other_processors);
}

Places places_of_rank(const Places& all, std::span<const Processors> allowed, int rank) {
  std::map<int, std::vector<int>> users;  // by processor
  for (int user = 0; user < std::ssize(allowed); ++user) {
    for (const int number : allowed[user]) users[number].push_back(user);
  }
  // All its users must see a processor in the same order, so that is the first one's.
  std::map<std::vector<int>, Processors> by_users;
  for (int user = 0; user < std::ssize(allowed); ++user) {
    for (const int number : allowed[user]) {
      if (users[number].front() == user) by_users[users[number]].push_back(number);
    }
  }
  std::set<int> own;
  for (const auto& [sharers, shared] : by_users) {
    for (size_t i = 0; i < shared.size(); ++i) {
      if (sharers[i * sharers.size() / shared.size()] == rank) own.insert(shared[i]);
    }
  }
  Places left = all;
  for (Processors& place : left)
    std::erase_if(place, [&](int each) { return !own.contains(each); });
  std::erase(left, Processors());
  return left.empty() && !all.empty() ? Places{allowed[rank]} : left;
}

void pin_this_thread(const Processors& processors) {
  Mask mask{};
  for (const int number : processors) CPU_SET_S(number, sizeof mask, mask.data());
  sched_setaffinity(0, sizeof mask, mask.data());
}

}  // namespace parlour
