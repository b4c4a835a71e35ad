// HDF5 keeps text in heaps that have no checksum, and trusts what it finds there. One damaged byte
// can change a label unnoticed, or crash or hang the library.
#pragma once

#include <string>

#include "result/hdf5.hpp"

namespace parlour {

// Of the text attributes that Parlour writes, on every object of the file.
std::string labels_digest(hid_t file);

// Reads the file's labels and the start of each text dataset in a child process, and says whether
// that came to an orderly end.
bool is_text_safe_to_read(const Path& path);

}  // namespace parlour
