#include "result/reader.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "chunk/digest.hpp"
#include "core/errors.hpp"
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

StoredGroup::StoredGroup(std::shared_ptr<const Handle> group, std::string place,
                         std::shared_ptr<hdf5::TextHeap> heap)
    : group_(std::move(group)), place_(std::move(place)), heap_(std::move(heap)) {}

template <class Reading>
auto StoredGroup::naming_faults(std::string_view member, const Reading& reading) const {
  try {
    return reading();
  } catch (const Failure& fault) {
    fail(member, fault.what());
  }
}

void StoredGroup::fail(std::string_view member, std::string_view cause) const {
  throw Failure(fmt::format("{}/{} is damaged ({})", place_, member, cause));
}

const Handle& StoredGroup::open(std::string_view dataset) const {
  auto& handle = datasets_[std::string(dataset)];
  if (!handle) {
    handle = std::make_shared<Handle>(H5Dopen2(*group_, std::string(dataset).c_str(), H5P_DEFAULT));
  }
  return *handle;
}

const Handle& StoredGroup::object(std::string_view member) const {
  return member.empty() ? *group_ : open(member);
}

std::string StoredGroup::text_attribute(const std::string& name, std::string_view dataset) const {
  return naming_faults(dataset, [&] { return heap_->attribute(object(dataset), name); });
}

std::vector<std::string> StoredGroup::texts_attribute(const std::string& name) const {
  return naming_faults("", [&] { return heap_->list_attribute(*group_, name); });
}

bool StoredGroup::has_attribute(const std::string& name) const {
  return naming_faults("", [&] { return hdf5::check(H5Aexists(*group_, name.c_str())) > 0; });
}

bool StoredGroup::is_list_attribute(const std::string& name) const {
  return naming_faults("", [&] {
    const Handle attribute(H5Aopen(*group_, name.c_str(), H5P_DEFAULT));
    return H5Sget_simple_extent_type(Handle(H5Aget_space(attribute))) == H5S_SIMPLE;
  });
}

int64_t StoredGroup::whole_attribute(const std::string& name) const {
  int64_t whole = 0;
  naming_faults("",
                [&] { hdf5::read_attribute(*group_, name, hdf5::type_of(Type::int64), &whole); });
  return whole;
}

double StoredGroup::real_attribute(const std::string& name) const {
  double real = 0;
  naming_faults("",
                [&] { hdf5::read_attribute(*group_, name, hdf5::type_of(Type::float64), &real); });
  return real;
}

std::vector<std::string> StoredGroup::attribute_names(std::string_view dataset) const {
  return naming_faults(dataset, [&] { return hdf5::attribute_names(object(dataset)); });
}

void StoredGroup::require_readable(const std::string& name, std::string_view dataset) const {
  naming_faults(dataset, [&] { heap_->require_readable(object(dataset), name); });
}

std::vector<std::string> StoredGroup::names() const {
  return naming_faults("", [&] { return hdf5::names_in(*group_); });
}

StoredGroup StoredGroup::group(const std::string& name) const {
  return naming_faults(name, [&] {
    return StoredGroup(std::make_shared<Handle>(H5Gopen2(*group_, name.c_str(), H5P_DEFAULT)),
                       place_ + "/" + name, heap_);
  });
}

Shape StoredGroup::shape(std::string_view dataset) const {
  return naming_faults(dataset, [&] { return hdf5::shape_of(open(dataset)); });
}

uint64_t StoredGroup::sum_of(std::string_view dataset, Range positions) const {
  if (type(dataset) == Type::text) return value_sum(texts(dataset, positions), positions.begin);
  if (type(dataset) == Type::float64) return value_sum(reals(dataset, positions), positions.begin);
  return value_sum(wholes(dataset, positions), positions.begin);
}

bool StoredGroup::matches_digest(std::string_view dataset) const {
  const int64_t stretch = type(dataset) == Type::text ? 1 << 14 : 1 << 20;
  const int64_t values = size(dataset);
  uint64_t sum = 0;
  for (int64_t first = 0; first < values; first += stretch) {
    sum += sum_of(dataset, {first, std::min(values, first + stretch)});
  }
  return dataset_digest(shape(dataset), sum) == digest(dataset);
}

void StoredGroup::require_digest(std::string_view dataset) const {
  if (!matches_digest(dataset)) fail(dataset, "it does not match its digest");
}

Type StoredGroup::type(std::string_view dataset) const {
  return naming_faults(dataset, [&] {
    const Handle stored(H5Dget_type(open(dataset)));
    if (H5Tget_class(stored) == H5T_STRING) return Type::text;
    if (H5Tget_class(stored) == H5T_FLOAT) return Type::float64;
    if (H5Tget_size(stored) == 1) return Type::int8;
    return H5Tget_size(stored) == 4 ? Type::int32 : Type::int64;
  });
}

int64_t StoredGroup::size(std::string_view dataset) const {
  return size_of(shape(dataset)).value_or(0);
}

std::vector<int64_t> StoredGroup::wholes(std::string_view dataset, Range positions) const {
  std::vector<int64_t> values(positions.size());
  naming_faults(dataset, [&] {
    hdf5::read(open(dataset), positions, hdf5::type_of(Type::int64), values.data());
  });
  return values;
}

std::vector<double> StoredGroup::reals(std::string_view dataset, Range positions) const {
  std::vector<double> values(positions.size());
  naming_faults(dataset, [&] {
    hdf5::read(open(dataset), positions, hdf5::type_of(Type::float64), values.data());
  });
  return values;
}

std::vector<std::string> StoredGroup::texts(std::string_view dataset, Range positions) const {
  return naming_faults(dataset, [&] { return heap_->texts(open(dataset), positions); });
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
