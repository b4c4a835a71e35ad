#include "result/reader.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "chunk/digest.hpp"
#include "core/errors.hpp"
#include "result/labels.hpp"

namespace parlour {
namespace {

using hdf5::Handle;

StoredGroup open_root(const Path& path, ResultFile::Origin origin) {
  std::shared_ptr<const Handle> file;
  try {
    if (origin == ResultFile::Origin::unknown && !is_text_safe_to_read(path))
      throw Failure("HDF5 cannot read its text");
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
  return {file, path.string() + ":"};
}

}  // namespace

StoredGroup::StoredGroup(std::shared_ptr<const Handle> group, std::string place)
    : group_(std::move(group)), place_(std::move(place)) {}

template <class Reading>
auto StoredGroup::naming_faults(std::string_view member, const Reading& reading) const {
  try {
    return reading();
  } catch (const Failure& fault) {
    throw Failure(fmt::format("{}/{} is damaged ({})", place_, member, fault.what()));
  }
}

const Handle& StoredGroup::open(std::string_view dataset) const {
  auto& handle = datasets_[std::string(dataset)];
  if (!handle) {
    handle = std::make_shared<Handle>(H5Dopen2(*group_, std::string(dataset).c_str(), H5P_DEFAULT));
  }
  return *handle;
}

std::string StoredGroup::text_attribute(const std::string& name) const {
  return naming_faults("", [&] { return hdf5::text_attribute(*group_, name); });
}

int64_t StoredGroup::whole_attribute(const std::string& name) const {
  return naming_faults("", [&] { return hdf5::whole_attribute(*group_, name); });
}

double StoredGroup::real_attribute(const std::string& name) const {
  return naming_faults("", [&] { return hdf5::real_attribute(*group_, name); });
}

bool StoredGroup::has_sound_labels() const {
  return naming_faults("", [&] { return labels_digest(*group_); }) ==
         text_attribute("labels_digest");
}

std::vector<std::string> StoredGroup::names() const {
  return naming_faults("", [&] { return hdf5::names_in(*group_); });
}

StoredGroup StoredGroup::group(const std::string& name) const {
  return naming_faults(name, [&] {
    return StoredGroup(std::make_shared<Handle>(H5Gopen2(*group_, name.c_str(), H5P_DEFAULT)),
                       place_ + "/" + name);
  });
}

Shape StoredGroup::shape(std::string_view dataset) const {
  return naming_faults(dataset, [&] { return hdf5::shape_of(open(dataset)); });
}

std::string StoredGroup::digest(std::string_view dataset) const {
  return naming_faults(dataset, [&] { return hdf5::text_attribute(open(dataset), "digest"); });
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
  naming_faults(dataset, [&] { hdf5::read(open(dataset), positions, Type::int64, values.data()); });
  return values;
}

std::vector<double> StoredGroup::reals(std::string_view dataset, Range positions) const {
  std::vector<double> values(positions.size());
  naming_faults(dataset,
                [&] { hdf5::read(open(dataset), positions, Type::float64, values.data()); });
  return values;
}

std::vector<std::string> StoredGroup::texts(std::string_view dataset, Range positions) const {
  return naming_faults(dataset, [&] { return hdf5::read_texts(open(dataset), positions); });
}

ResultFile::ResultFile(const Path& path, Origin origin)
    : path_(path), root_(open_root(path, origin)) {
  if (const int64_t version = root_.whole_attribute("format_version"); version > format_version) {
    throw Failure(
        fmt::format("{} has format version {}, and this Parlour reads up to {}; upgrade "
                    "to a newer Parlour",
                    path.string(), version, format_version));
  }
}

std::string ResultFile::config_text() const {
  const std::vector<std::string> text = root_.texts("config", {0, 1});
  if (dataset_digest({}, value_sum(text, 0)) == root_.digest("config")) return text[0];
  throw Failure(path_.string() + ":/config is damaged (it does not match its digest)");
}

std::vector<std::string> ResultFile::sweep_names() const {
  std::vector<std::string> names = root_.names();
  std::erase(names, "config");
  return names;
}

StoredGroup ResultFile::sweep(const std::string& name) const {
  const std::vector<std::string> names = sweep_names();
  if (std::ranges::count(names, name) == 0) {
    throw BadInput(fmt::format("{} has no sweep \"{}\"; choose from {}", path_.string(), name,
                               fmt::join(names, ", ")));
  }
  return root_.group(name);
}

}  // namespace parlour
