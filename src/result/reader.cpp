#include "result/reader.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <mutex>
#include <numeric>

#include "chunk/digest.hpp"
#include "core/errors.hpp"
#include "core/parallel.hpp"
#include "result/stored_dataset.hpp"
#include "result/text_heap.hpp"

namespace parlour {
namespace {

using hdf5::Handle;

StoredGroup open_root(const Path& path) {
  if (hdf5::is_open_for_writing(path)) {
    throw InUse(
        fmt::format("{0} is open for writing in another program; close it there, or if that "
                    "program has died, run `h5clear -s {0}`",
                    path.string()));
  }
  const hdf5::Lock lock;
  std::shared_ptr<const Handle> file;
  try {
    file = std::make_shared<const Handle>(hdf5::open_file(path));
    for (const char* mark : {"format_version", "parlour_version"}) {
      if (hdf5::check(H5Aexists(*file, mark)) == 0) file = nullptr;
      if (!file) break;
    }
  } catch (const Failure& fault) {
    throw Failure(fmt::format("{} is damaged ({}); restore it from a copy, or compute it again",
                              path.string(), fault.what()));
  }
  if (!file) throw Failure(path.string() + " is an HDF5 file, but not a Parlour result");
  return {file, path.string() + ":", std::make_shared<hdf5::TextHeap>(*file)};
}

}  // namespace

struct StoredGroup::OpenDatasets {
  std::mutex mutex;
  std::map<std::string, std::unique_ptr<const StoredDataset>, std::less<>> by_name;
};

// The value_sum of each chunk of the large datasets that have been checked, so that a chunk can
// then be copied without being unpacked again.
struct StoredGroup::CheckedSums {
  std::mutex mutex;
  std::map<std::string, std::vector<uint64_t>> by_place;
};

StoredGroup::StoredGroup(std::shared_ptr<const Handle> group, std::string place,
                         std::shared_ptr<hdf5::TextHeap> heap)
    : group_(std::move(group)),
      place_(std::move(place)),
      heap_(std::move(heap)),
      datasets_(std::make_shared<OpenDatasets>()),
      checked_(std::make_shared<CheckedSums>()) {}

template <class Reading>
auto StoredGroup::naming_faults(std::string_view member, const Reading& reading) const {
  try {
    return reading();
  } catch (const Failure& fault) {
    fail(member, fault.what());
  }
}

template <class Reading>
auto StoredGroup::asking_library(std::string_view member, const Reading& reading) const {
  const hdf5::Lock lock;
  return naming_faults(member, reading);
}

void StoredGroup::fail(std::string_view member, std::string_view cause) const {
  throw Failure(fmt::format("{}/{} is damaged ({})", place_, member, cause));
}

const StoredDataset& StoredGroup::open(std::string_view dataset) const {
  std::unique_lock listing(datasets_->mutex);
  if (const auto found = datasets_->by_name.find(dataset); found != datasets_->by_name.end())
    return *found->second;
  listing.unlock();  // since the library's lock comes first wherever both are held
  const hdf5::Lock lock;
  auto opened = std::make_unique<const StoredDataset>(*group_, std::string(dataset), heap_);
  listing.lock();
  return *datasets_->by_name.emplace(dataset, std::move(opened)).first->second;
}

hid_t StoredGroup::object(std::string_view member) const {
  return member.empty() ? *group_ : open(member).id();
}

std::string StoredGroup::text_attribute(const std::string& name, std::string_view dataset) const {
  return asking_library(dataset, [&] { return heap_->attribute(object(dataset), name); });
}

std::vector<std::string> StoredGroup::texts_attribute(const std::string& name) const {
  return asking_library("", [&] { return heap_->list_attribute(*group_, name); });
}

bool StoredGroup::has_attribute(const std::string& name) const {
  return asking_library("", [&] { return hdf5::check(H5Aexists(*group_, name.c_str())) > 0; });
}

bool StoredGroup::is_list_attribute(const std::string& name) const {
  return asking_library("", [&] {
    const Handle attribute(H5Aopen(*group_, name.c_str(), H5P_DEFAULT));
    return H5Sget_simple_extent_type(Handle(H5Aget_space(attribute))) == H5S_SIMPLE;
  });
}

int64_t StoredGroup::whole_attribute(const std::string& name) const {
  int64_t whole = 0;
  asking_library("",
                 [&] { hdf5::read_attribute(*group_, name, hdf5::type_of(Type::int64), &whole); });
  return whole;
}

double StoredGroup::real_attribute(const std::string& name) const {
  double real = 0;
  asking_library("",
                 [&] { hdf5::read_attribute(*group_, name, hdf5::type_of(Type::float64), &real); });
  return real;
}

std::vector<std::string> StoredGroup::attribute_names(std::string_view dataset) const {
  return asking_library(dataset, [&] { return hdf5::attribute_names(object(dataset)); });
}

void StoredGroup::require_readable(const std::string& name, std::string_view dataset) const {
  asking_library(dataset, [&] { heap_->require_readable(object(dataset), name); });
}

std::vector<std::string> StoredGroup::names() const {
  return asking_library("", [&] { return hdf5::names_in(*group_); });
}

StoredGroup StoredGroup::group(const std::string& name) const {
  return asking_library(name, [&] {
    StoredGroup inner(std::make_shared<Handle>(H5Gopen2(*group_, name.c_str(), H5P_DEFAULT)),
                      place_ + "/" + name, heap_);
    inner.checked_ = checked_;
    return inner;
  });
}

Shape StoredGroup::shape(std::string_view dataset) const {
  return naming_faults(dataset, [&] { return open(dataset).shape(); });
}

Type StoredGroup::type(std::string_view dataset) const {
  return naming_faults(dataset, [&] { return open(dataset).type(); });
}

const Tiling& StoredGroup::pieces(std::string_view dataset) const {
  return *naming_faults(dataset, [&] { return &open(dataset).pieces(); });
}

void StoredGroup::read_piece(std::string_view dataset, int64_t piece,
                             const std::function<void(const Values&)>& take) const {
  naming_faults(dataset, [&] { open(dataset).read_piece(piece, take); });
}

uint64_t StoredGroup::sum_of(std::string_view dataset, Range positions) const {
  return naming_faults(dataset, [&] { return open(dataset).sum_of(positions); });
}

bool StoredGroup::copy_chunk(const Array& array, int64_t chunk,
                             const std::function<void(const Chunk&)>& take) const {
  const std::optional<std::string> bytes =
      naming_faults(array.name, [&] { return open(array.name).packed(array, chunk); });
  if (!bytes || bytes->empty()) return bytes.has_value();
  std::unique_lock lock(checked_->mutex);
  const auto known = checked_->by_place.find(place_ + "/" + array.name);
  const bool is_known = known != checked_->by_place.end();
  lock.unlock();
  const uint64_t sum =
      is_known ? known->second[chunk] : sum_of(array.name, array.chunks.range(chunk));
  // Another program may have stored a chunk of zeros, which a block must leave out.
  if (sum == 0) return false;
  take({chunk, sum, *bytes});
  return true;
}

bool StoredGroup::matches_digest(std::string_view dataset, const StopCheck& check_stop) const {
  const Tiling& all = pieces(dataset);
  std::vector<uint64_t> sums(all.count());
  for_each_in_parallel(all.count(), [&](int64_t piece) {
    check_stop();
    sums[piece] = sum_of(dataset, all.range(piece));
  });
  const uint64_t sum = std::reduce(sums.begin(), sums.end());
  constexpr size_t least_worth_keeping = 16;
  if (sums.size() >= least_worth_keeping) {
    const std::lock_guard lock(checked_->mutex);
    checked_->by_place.emplace(fmt::format("{}/{}", place_, dataset), std::move(sums));
  }
  return dataset_digest(shape(dataset), sum) == digest(dataset);
}

void StoredGroup::require_digest(std::string_view dataset, const StopCheck& check_stop) const {
  if (!matches_digest(dataset, check_stop)) fail(dataset, "it does not match its digest");
}

int64_t StoredGroup::size(std::string_view dataset) const {
  return size_of(shape(dataset)).value_or(0);
}

std::vector<int64_t> StoredGroup::wholes(std::string_view dataset, Range positions) const {
  return naming_faults(dataset, [&] { return open(dataset).numbers<int64_t>(positions); });
}

std::vector<int8_t> StoredGroup::bytes(std::string_view dataset, Range positions) const {
  return naming_faults(dataset, [&] { return open(dataset).numbers<int8_t>(positions); });
}

std::vector<double> StoredGroup::reals(std::string_view dataset, Range positions) const {
  return naming_faults(dataset, [&] { return open(dataset).numbers<double>(positions); });
}

std::vector<std::string> StoredGroup::texts(std::string_view dataset, Range positions) const {
  return naming_faults(dataset, [&] { return open(dataset).texts(positions); });
}

ResultFile::ResultFile(const Path& path) : path_(path), root_(open_root(path)) {
  if (const int64_t version = root_.whole_attribute("format_version"); version > format_version) {
    throw Failure(
        fmt::format("{} has format version {}, and this Parlour reads up to {}; upgrade "
                    "to a newer Parlour",
                    path.string(), version, format_version));
  }
}

std::string ResultFile::config_text() const {
  root_.require_digest("config");
  return root_.text("config", 0);
}

}  // namespace parlour
