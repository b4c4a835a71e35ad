#include "core/zeros.hpp"

#include <sys/mman.h>

#include <cstdlib>
#include <new>

namespace parlour {
namespace {

// From this size on an array is in large pages, where the system has them, since a table that is
// read at random otherwise spends much of its time on finding pages.
constexpr int64_t least_large_array = 8 << 20;

}  // namespace

std::unique_ptr<void, FreeZeros> allocate_zeros(int64_t bytes) {
  if (bytes < least_large_array) {
    void* const memory = std::calloc(bytes + 1, 1);
    if (memory == nullptr) throw std::bad_alloc();
    return {memory, {bytes}};
  }
  void* const memory =
      mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  madvise(memory, bytes, MADV_HUGEPAGE);
  return {memory, {bytes}};
}

void FreeZeros::operator()(void* memory) const {
  if (bytes < least_large_array) return std::free(memory);
  munmap(memory, bytes);
}

}  // namespace parlour
