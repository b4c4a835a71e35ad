#pragma once

#include <functional>
#include <string>

#include "study/layout.hpp"

namespace parlour {

struct Chunk {
  int64_t index = 0;       // in Array::chunks
  uint64_t value_sum = 0;  // digest.hpp
  std::string_view bytes;  // as HDF5's shuffle, deflate and fletcher32 filters would leave them
};

// Compresses numbers that fill whole chunks of `array` from position `first` on. A chunk of zeros
// is left out, since HDF5 reads a missing chunk as zeros. Its bytes last while `take` runs.
void make_chunks(const Array& array, int64_t first, const Values& values,
                 const std::function<void(const Chunk&)>& take);

}  // namespace parlour
