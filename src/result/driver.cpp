#include "result/driver.hpp"

#include <algorithm>
#include <bit>
#include <compare>

#include "result/hdf5.hpp"

#if __has_include(<H5FDdevelop.h>)
#include <H5FDdevelop.h>
#endif

namespace parlour::hdf5 {
namespace {

struct OpenFile : H5FD_t {
  std::shared_ptr<File> file;
  haddr_t end_of_allocated = 0;
};

OpenFile& own(H5FD_t* file) { return *static_cast<OpenFile*>(file); }
const OpenFile& own(const H5FD_t* file) { return *static_cast<const OpenFile*>(file); }

const void* deferred_buffer = nullptr;
std::optional<int64_t> deferred_place;

// No exception may pass through the library, so a fault goes on its error stack.
template <class Step>
herr_t reporting(const Step& step) {
  const auto report = [](const char* cause) {
    H5Epush2(H5E_DEFAULT, __FILE__, "driver", __LINE__, H5E_ERR_CLS, H5E_IO, H5E_SYSERRSTR, "%s",
             cause);
    return -1;
  };
  try {
    step();
    return 0;
  } catch (const FileFault& fault) {
    return report(fault.cause.c_str());
  } catch (const std::exception& fault) {
    return report(fault.what());
  }
}

H5FD_t* open_by_driver(const char* name, unsigned flags, hid_t /*access*/, haddr_t /*most*/) {
  File::Mode mode = (flags & H5F_ACC_RDWR) != 0 ? File::for_updating : File::for_reading;
  if ((flags & H5F_ACC_TRUNC) != 0) mode = File::for_writing;
  OpenFile* opened = nullptr;
  reporting([&] { opened = new OpenFile{{}, std::make_shared<File>(name, mode)}; });
  return opened;
}

herr_t close_by_driver(H5FD_t* file) {
  delete &own(file);
  return 0;
}

int compare_files(const H5FD_t* first, const H5FD_t* second) {
  const auto order = own(first).file->identity() <=> own(second).file->identity();
  return static_cast<int>(std::is_gt(order)) - static_cast<int>(std::is_lt(order));
}

// The library may buffer its own structures, but no values.
herr_t tell_features(const H5FD_t* /*file*/, unsigned long* features) {
  *features = H5FD_FEAT_AGGREGATE_METADATA | H5FD_FEAT_ACCUMULATE_METADATA |
              H5FD_FEAT_DEFAULT_VFD_COMPATIBLE;
  return 0;
}

haddr_t allocated_end(const H5FD_t* file, H5FD_mem_t /*kind*/) {
  return own(file).end_of_allocated;
}

herr_t set_allocated_end(H5FD_t* file, H5FD_mem_t /*kind*/, haddr_t end) {
  own(file).end_of_allocated = end;
  constexpr haddr_t least_large_file = 1 << 22;
  if (end > least_large_file) own(file).file->make_room(static_cast<int64_t>(std::bit_ceil(end)));
  return 0;
}

haddr_t end_of_file(const H5FD_t* file, H5FD_mem_t /*kind*/) {
  haddr_t end = HADDR_UNDEF;
  reporting([&] { end = own(file).file->size(); });
  return end;
}

herr_t give_handle(H5FD_t* file, hid_t /*access*/, void** handle) {
  *handle = &own(file);
  return 0;
}

bool defers(const void* buffer, haddr_t place) {
  if (buffer == deferred_buffer) deferred_place = static_cast<int64_t>(place);
  return buffer == deferred_buffer;
}

herr_t read_by_driver(H5FD_t* file, H5FD_mem_t /*kind*/, hid_t /*transfer*/, haddr_t place,
                      size_t size, void* buffer) {
  if (defers(buffer, place)) return 0;
  return reporting([&] {
    const std::span bytes(static_cast<char*>(buffer), size);
    const int64_t found = own(file).file->read_into(static_cast<int64_t>(place), bytes);
    std::ranges::fill(bytes.subspan(found), 0);  // as the library expects past the end
  });
}

herr_t write_by_driver(H5FD_t* file, H5FD_mem_t /*kind*/, hid_t /*transfer*/, haddr_t place,
                       size_t size, const void* buffer) {
  if (defers(buffer, place)) return 0;
  return reporting([&] {
    own(file).file->write_at(static_cast<int64_t>(place), {static_cast<const char*>(buffer), size});
  });
}

herr_t fit_file(H5FD_t* file, hid_t /*transfer*/, hbool_t /*is_closing*/) {
  return reporting([&] {
    const auto size = static_cast<int64_t>(own(file).end_of_allocated);
    if (own(file).file->size() != size) own(file).file->resize(size);
  });
}

OpenFile& open_file_of(hid_t object) {
  void* handle = nullptr;
  check(H5Fget_vfd_handle(Handle(H5Iget_file_id(object)), H5P_DEFAULT, &handle));
  return *static_cast<OpenFile*>(handle);
}

}  // namespace

hid_t driver() {
  static const H5FD_class_t functions{
#ifdef H5FD_CLASS_VERSION
      .version = H5FD_CLASS_VERSION,
      .value = H5_VFD_RESERVED,  // the first that is for private use
#endif
      .name = "parlour",
      .maxaddr = largest_int64,
      .fc_degree = H5F_CLOSE_WEAK,
      .open = open_by_driver,
      .close = close_by_driver,
      .cmp = compare_files,
      .query = tell_features,
      .get_eoa = allocated_end,
      .set_eoa = set_allocated_end,
      .get_eof = end_of_file,
      .get_handle = give_handle,
      .read = read_by_driver,
      .write = write_by_driver,
      .truncate = fit_file,
      .fl_map = H5FD_FLMAP_DICHOTOMY};
  static const hid_t registered = check(H5FDregister(&functions));
  return registered;
}

std::shared_ptr<File> file_of(hid_t object) { return open_file_of(object).file; }

std::optional<int64_t> place_for(const void* buffer, const std::function<void()>& transfer) {
  deferred_buffer = buffer;
  deferred_place.reset();
  try {
    transfer();
  } catch (...) {
    deferred_buffer = nullptr;
    throw;
  }
  deferred_buffer = nullptr;
  return deferred_place;
}

// The library asks the driver for the end each time that it wants room.
int64_t reserve(hid_t object, int64_t bytes) {
  OpenFile& file = open_file_of(object);
  const haddr_t place = file.end_of_allocated;
  set_allocated_end(&file, H5FD_MEM_GHEAP, place + bytes);
  return static_cast<int64_t>(place);
}

}  // namespace parlour::hdf5
