// How HDF5 reaches a result file. HDF5 serves one thread at a time, and copying is most of the work
// of a large file. So this driver lets the library do the bookkeeping of a chunk alone: it says
// where the bytes belong, and any thread then moves them. The file is an ordinary one.
//
// It takes no lock on the file, since locks fail on Lustre and NFS, and a finished file never
// changes. Every function here needs the hdf5::Lock.
#pragma once

#include <hdf5.h>

#include <functional>
#include <memory>
#include <optional>

#include "system/file.hpp"

namespace parlour::hdf5 {

hid_t driver();

// The very file that holds this object, whatever has become of its name.
std::shared_ptr<File> file_of(hid_t object);

// Calls `transfer`, in which HDF5 reads into or writes from `buffer`, but leaves that undone. Gives
// the place in the file, or nothing if the library moved the bytes in some other way.
std::optional<int64_t> place_for(const void* buffer, const std::function<void()>& transfer);

// Gives the place of that many new bytes at the end of this object's file.
int64_t reserve(hid_t object, int64_t bytes);

}  // namespace parlour::hdf5
