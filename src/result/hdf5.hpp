// A thin layer on HDF5's C interface: handles that close themselves, and faults as one-line
// Failures. HDF5 serves one thread at a time, so every function here needs the Lock.
#pragma once

#include <hdf5.h>

#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "study/study.hpp"
#include "study/tiling.hpp"
#include "system/file.hpp"

namespace parlour::hdf5 {

// Throws Failure, with the cause from HDF5's error stack, if `status` is negative.
int64_t check(int64_t status);

// One thread may hold it several times over.
class Lock {
 public:
  Lock();

 private:
  std::lock_guard<std::recursive_mutex> lock_;
};

class Handle {
 public:
  explicit Handle(hid_t id) : id_(check(id)) {}
  Handle(Handle&& other) noexcept : id_(std::exchange(other.id_, H5I_INVALID_HID)) {}
  Handle& operator=(Handle&&) = delete;
  ~Handle();

  operator hid_t() const { return id_; }
  // Closing writes, so a writer must hear whether it failed.
  void close();

 private:
  hid_t id_;
};

Handle create_file(const Path& path);
Handle open_file(const Path& path, unsigned mode = H5F_ACC_RDONLY);
bool is_open_for_writing(const Path& path);

// Properties for a new file, group or dataset: no time stamps, and names listed as they were made.
Handle creation_properties(hid_t property_class);

Handle type_of(Type type);
// An empty shape gives a single value.
Handle space_of(const Shape& shape);
std::vector<hsize_t> sizes_of(const Shape& shape);

void set_attribute(hid_t object, const std::string& name, const std::string& text);
void set_attribute(hid_t object, const std::string& name, const std::vector<std::string>& texts);
void set_attribute(hid_t object, const std::string& name, int64_t whole);
void set_attribute(hid_t object, const std::string& name, double real);
void set_attribute(hid_t object, const std::string& name, Type type, std::span<const int64_t> list);

int64_t attribute_size(hid_t object, const std::string& name);
// Fails unless it has `count` values. TextHeap reads text.
void read_attribute(hid_t object, const std::string& name, hid_t type, void* values,
                    int64_t count = 1);
std::vector<std::string> attribute_names(hid_t object);

// The names in a file or group, sorted.
std::vector<std::string> names_in(hid_t group);

// Copy between memory and a range of row-major positions.
void read(hid_t dataset, Range positions, hid_t in_memory, void* values);
void write_texts(hid_t dataset, int64_t first, std::span<const std::string> texts);

// A chunk as it is stored, which is no bytes if it is missing. Empty unless it has passed through
// all its filters. It takes the Lock itself, and only to find the place.
std::optional<std::string> read_chunk(hid_t dataset, const Shape& corner, const File& file);

Shape shape_of(hid_t dataset);

}  // namespace parlour::hdf5
