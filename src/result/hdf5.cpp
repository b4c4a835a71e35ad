#include "result/hdf5.hpp"

#include <fcntl.h>

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <utility>

#include "core/errors.hpp"
#include "result/driver.hpp"

namespace parlour::hdf5 {
namespace {

std::string cause_of_fault() {
  std::string cause;
  const auto keep_innermost = [](unsigned depth, const H5E_error2_t* error, void* text) {
    if (depth == 0) *static_cast<std::string*>(text) = error->desc;
    return herr_t{0};
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_innermost, &cause);
  return cause.substr(0, cause.find('\n'));
}

// After a failed write, HDF5's own clean-up at exit crashes. It can be declined only before HDF5 is
// first used, and merely naming a constant such as H5F_ACC_RDONLY uses it.
[[maybe_unused]] const herr_t clean_up_is_off = H5dont_atexit();

Handle access_properties() {
  Handle properties(H5Pcreate(H5P_FILE_ACCESS));
  check(H5Pset_driver(properties, driver(), nullptr));
  // Left to itself this cache grows to hundreds of megabytes for a file of many sweeps.
  H5AC_cache_config_t cache{.version = H5AC__CURR_CACHE_CONFIG_VERSION};
  check(H5Pget_mdc_config(properties, &cache));
  cache.max_size = 1 << 20;
  cache.min_size = cache.max_size;
  cache.initial_size = cache.max_size;
  check(H5Pset_mdc_config(properties, &cache));
  return properties;
}

void write_attribute(hid_t object, const std::string& name, Type type, const Shape& shape,
                     Type type_in_memory, const void* values) {
  const Handle properties(H5Pcreate(H5P_ATTRIBUTE_CREATE));
  check(H5Pset_char_encoding(properties, H5T_CSET_UTF8));  // of the name, which a user may choose
  Handle attribute(
      H5Acreate2(object, name.c_str(), type_of(type), space_of(shape), properties, H5P_DEFAULT));
  check(H5Awrite(attribute, type_of(type_in_memory), values));
  attribute.close();
}

// Cuts a range of positions into a few boxes. `copy` gets the memory's space, the file's, and the
// number of values before the box.
void for_each_box(hid_t dataset, Range positions,
                  const std::function<void(hid_t, hid_t, int64_t)>& copy) {
  const Shape shape = shape_of(dataset);
  if (positions.begin < 0 || positions.end > size_of(shape).value_or(0)) {
    throw Failure("a dataset is smaller than its config says");
  }
  if (shape.empty()) return copy(H5S_ALL, H5S_ALL, 0);
  const Handle space(H5Dget_space(dataset));
  for (int64_t at = positions.begin; at < positions.end;) {
    Shape corner(shape.size());
    Shape box(shape.size(), 1);
    int64_t size = 1;
    bool can_grow = true;
    int64_t rest = at;
    for (size_t dimension = shape.size(); dimension-- > 0; rest /= shape[dimension]) {
      corner[dimension] = rest % shape[dimension];
      if (!can_grow) continue;
      box[dimension] = std::min(shape[dimension] - corner[dimension], (positions.end - at) / size);
      size *= box[dimension];
      can_grow = box[dimension] == shape[dimension];
    }
    check(H5Sselect_hyperslab(space, H5S_SELECT_SET, sizes_of(corner).data(), nullptr,
                              sizes_of(box).data(), nullptr));
    copy(space_of(box), space, at - positions.begin);
    at += size;
  }
}

std::recursive_mutex library_mutex;

}  // namespace

int64_t check(int64_t status) {
  if (status < 0) throw Failure(cause_of_fault());
  return status;
}

Lock::Lock() : lock_(library_mutex) {
  // Some builds of the library have this setting for each thread.
  [[maybe_unused]] thread_local const herr_t is_quiet = H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
}

Handle::~Handle() {
  if (id_ < 0) return;
  const Lock lock;
  H5Idec_ref(id_);
}

void Handle::close() { check(H5Idec_ref(std::exchange(id_, H5I_INVALID_HID))); }

Handle create_file(const Path& path) {
  const Handle access = access_properties();
  // This format has checksums on its own structures, and every HDF5 since 2016 reads it.
  check(H5Pset_libver_bounds(access, H5F_LIBVER_V110, H5F_LIBVER_V110));
  return Handle(
      H5Fcreate(path.c_str(), H5F_ACC_TRUNC, creation_properties(H5P_FILE_CREATE), access));
}

Handle open_file(const Path& path, unsigned mode) {
  const Handle access = access_properties();
  constexpr size_t chunk_cache_bytes = 32 << 20;  // holds the largest chunk
  check(H5Pset_cache(access, 0, 521, chunk_cache_bytes, 1));
  return Handle(H5Fopen(path.c_str(), mode, access));
}

// A writer sets the lowest of the superblock's flags until it closes the file.
bool is_open_for_writing(const Path& path) {
  constexpr int version_at = 8;
  constexpr int flags_at = 11;
  const std::string superblock = File(path, File::for_reading).read(0, flags_at + 1);
  return superblock.size() > flags_at && superblock[version_at] == 3 &&
         (superblock[flags_at] & 1) != 0;
}

Handle creation_properties(hid_t property_class) {
  Handle properties(H5Pcreate(property_class));
  check(H5Pset_obj_track_times(properties, false));
  if (property_class != H5P_DATASET_CREATE) {
    check(H5Pset_link_creation_order(properties, H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED));
  }
  return properties;
}

Handle type_of(Type type) {
  if (type == Type::int8) return Handle(H5Tcopy(H5T_STD_I8LE));
  if (type == Type::int32) return Handle(H5Tcopy(H5T_STD_I32LE));
  if (type == Type::int64) return Handle(H5Tcopy(H5T_STD_I64LE));
  if (type == Type::float64) return Handle(H5Tcopy(H5T_IEEE_F64LE));
  Handle text(H5Tcopy(H5T_C_S1));
  check(H5Tset_size(text, H5T_VARIABLE));
  check(H5Tset_cset(text, H5T_CSET_UTF8));
  return text;
}

Handle space_of(const Shape& shape) {
  if (shape.empty()) return Handle(H5Screate(H5S_SCALAR));
  return Handle(H5Screate_simple(static_cast<int>(shape.size()), sizes_of(shape).data(), nullptr));
}

std::vector<hsize_t> sizes_of(const Shape& shape) { return {shape.begin(), shape.end()}; }

void set_attribute(hid_t object, const std::string& name, const std::string& text) {
  const char* letters = text.c_str();
  write_attribute(object, name, Type::text, {}, Type::text, &letters);
}

void set_attribute(hid_t object, const std::string& name, int64_t whole) {
  write_attribute(object, name, Type::int64, {}, Type::int64, &whole);
}

void set_attribute(hid_t object, const std::string& name, double real) {
  write_attribute(object, name, Type::float64, {}, Type::float64, &real);
}

void set_attribute(hid_t object, const std::string& name, Type type,
                   std::span<const int64_t> list) {
  write_attribute(object, name, type, {std::ssize(list)}, Type::int64, list.data());
}

void set_attribute(hid_t object, const std::string& name, const std::vector<std::string>& texts) {
  std::vector<const char*> letters(texts.size());
  std::ranges::transform(texts, letters.begin(), [](const auto& text) { return text.c_str(); });
  write_attribute(object, name, Type::text, {std::ssize(texts)}, Type::text, letters.data());
}

int64_t attribute_size(hid_t object, const std::string& name) {
  if (check(H5Aexists(object, name.c_str())) == 0) throw Failure("it has no attribute " + name);
  const Handle attribute(H5Aopen(object, name.c_str(), H5P_DEFAULT));
  return H5Sget_simple_extent_npoints(Handle(H5Aget_space(attribute)));
}

void read_attribute(hid_t object, const std::string& name, hid_t type, void* values,
                    int64_t count) {
  if (attribute_size(object, name) != count)
    throw Failure("its attribute " + name + " is not a single value");
  check(H5Aread(Handle(H5Aopen(object, name.c_str(), H5P_DEFAULT)), type, values));
}

std::vector<std::string> attribute_names(hid_t object) {
  std::vector<std::string> names;
  const auto keep = [](hid_t, const char* name, const H5A_info_t*, void* list) {
    static_cast<std::vector<std::string>*>(list)->emplace_back(name);
    return herr_t{0};
  };
  check(H5Aiterate2(object, H5_INDEX_NAME, H5_ITER_INC, nullptr, keep, &names));
  return names;
}

std::vector<std::string> names_in(hid_t group) {
  std::vector<std::string> names;
  const auto keep = [](hid_t, const char* name, const H5L_info_t*, void* list) {
    static_cast<std::vector<std::string>*>(list)->emplace_back(name);
    return herr_t{0};
  };
  check(H5Literate(group, H5_INDEX_NAME, H5_ITER_NATIVE, nullptr, keep, &names));
  std::ranges::sort(names);
  return names;
}

void read(hid_t dataset, Range positions, hid_t in_memory, void* values) {
  const size_t width = H5Tget_size(in_memory);
  for_each_box(dataset, positions, [&](hid_t memory, hid_t file, int64_t before) {
    check(H5Dread(dataset, in_memory, memory, file, H5P_DEFAULT,
                  static_cast<char*>(values) + before * width));
  });
}

std::optional<std::string> read_chunk(hid_t dataset, const Shape& corner, const File& file) {
  const std::vector<hsize_t> offset = sizes_of(corner);
  std::string bytes;
  std::optional<int64_t> place;
  {
    const Lock lock;
    hsize_t size = 0;
    if (H5Dget_chunk_storage_size(dataset, offset.data(), &size) < 0)
      return cause_of_fault() == "chunk storage is not allocated" ? std::optional("")
                                                                  : std::nullopt;
    if (size == 0) return "";
    bytes.resize(size);
    uint32_t filters_skipped = 0;
    place = place_for(bytes.data(), [&] {
#if H5_VERSION_GE(2, 0, 0)
      size_t room = bytes.size();
      check(H5Dread_chunk2(dataset, H5P_DEFAULT, offset.data(), &filters_skipped, bytes.data(),
                           &room));
#else
      check(H5Dread_chunk(dataset, H5P_DEFAULT, offset.data(), &filters_skipped, bytes.data()));
#endif
    });
    if (filters_skipped != 0) return std::nullopt;
  }
  if (place && file.read_into(*place, bytes) < std::ssize(bytes)) return std::nullopt;
  return bytes;
}

void write_texts(hid_t dataset, int64_t first, std::span<const std::string> texts) {
  std::vector<const char*> letters(texts.size());
  std::ranges::transform(texts, letters.begin(), [](const auto& text) { return text.c_str(); });
  for_each_box(
      dataset, {first, first + std::ssize(texts)}, [&](hid_t memory, hid_t file, int64_t before) {
        check(H5Dwrite(dataset, type_of(Type::text), memory, file, H5P_DEFAULT, &letters[before]));
      });
}

Shape shape_of(hid_t dataset) {
  const Handle space(H5Dget_space(dataset));
  std::vector<hsize_t> sizes(check(H5Sget_simple_extent_ndims(space)));
  check(H5Sget_simple_extent_dims(space, sizes.data(), nullptr));
  return {sizes.begin(), sizes.end()};
}

}  // namespace parlour::hdf5
