#pragma once

#include <algorithm>

#include "core/integers.hpp"

namespace parlour {

// Cuts 0..count-1 into at most `most` stretches, and gives `take` a pseudo-random index from each,
// with the stretch's length. A sum over billions of blocks can so be estimated at once.
template <class Take>
void sample_stretches(int64_t count, const Take& take, int64_t most = 4096) {
  const int64_t stride = divide_up(count, most);
  for (int64_t first = 0; first < count; first += stride) {
    const int64_t length = std::min(stride, count - first);
    take(first + static_cast<int64_t>(mix(first) % length), static_cast<double>(length));
  }
}

}  // namespace parlour
