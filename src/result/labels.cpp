#include "result/labels.hpp"

#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>
#include <xxhash.h>

#include <algorithm>
#include <functional>

#include "chunk/digest.hpp"

namespace parlour {
namespace {

using hdf5::Handle;

void for_each_object(hid_t object, int depth, const std::function<void(hid_t)>& visit) {
  visit(object);
  if (depth == 0 || H5Iget_type(object) == H5I_DATASET) return;
  for (const std::string& name : hdf5::names_in(object)) {
    for_each_object(Handle(H5Oopen(object, name.c_str(), H5P_DEFAULT)), depth - 1, visit);
  }
}

constexpr int depth_of_datasets = 2;

std::string labels_of(hid_t object) {
  std::string labels;
  for (const char* name :
       {"parlour_version", "git_commit", "created", "command", "study", "digest", "findings",
        "item", "machines", "sample_blocks", "long_name", "units", "flag_meanings"}) {
    if (H5Aexists(object, name) > 0) labels.append(hdf5::text_attribute(object, name)) += '\0';
  }
  return labels;
}

void read_text_of(hid_t object) {
  const itimerval ends_an_endless_loop{{}, {.tv_sec = 1}};
  setitimer(ITIMER_VIRTUAL, &ends_an_endless_loop, nullptr);
  try {
    labels_of(object);
    if (H5Iget_type(object) != H5I_DATASET) return;
    if (H5Tget_class(Handle(H5Dget_type(object))) != H5T_STRING) return;
    const int64_t size = size_of(hdf5::shape_of(object)).value_or(0);
    hdf5::read_texts(object, {0, std::min<int64_t>(size, 1 << 14)});
  } catch (const std::runtime_error&) {
    return;  // the parent will meet this fault too, and name its place
  }
}

}  // namespace

std::string labels_digest(hid_t file) {
  std::string labels;
  for_each_object(file, depth_of_datasets, [&](hid_t object) { labels += labels_of(object); });
  return hex_of(XXH3_64bits(labels.data(), labels.size()));
}

bool is_text_safe_to_read(const Path& path) {
  const pid_t child = fork();
  if (child == 0) {
    close(STDERR_FILENO);
    const rlimit no_core_dump{};
    setrlimit(RLIMIT_CORE, &no_core_dump);
    try {
      for_each_object(hdf5::open_file(path), depth_of_datasets, read_text_of);
    } catch (const std::runtime_error&) {
      _exit(0);
    } catch (...) {
      _exit(1);
    }
    _exit(0);
  }
  int status = 0;
  if (child > 0) waitpid(child, &status, 0);
  return status == 0;
}

}  // namespace parlour
