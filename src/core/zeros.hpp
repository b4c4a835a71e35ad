#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>

namespace parlour {

struct FreeZeros {
  int64_t bytes = 0;
  void operator()(void* memory) const;
};
std::unique_ptr<void, FreeZeros> allocate_zeros(int64_t bytes);

// An array that begins as all zeros. A vector would write them all at once, which for gigabytes
// takes seconds and cannot be stopped. Here the system supplies each page when it is first used.
template <class Number>
class Zeros {
  static_assert(std::is_trivially_copyable_v<Number>);

 public:
  Zeros() = default;
  explicit Zeros(int64_t size)
      : memory_(allocate_zeros(size * int64_t{sizeof(Number)})), size_(size) {}

  int64_t size() const { return size_; }
  Number* data() { return static_cast<Number*>(memory_.get()); }
  const Number* data() const { return static_cast<const Number*>(memory_.get()); }
  Number& operator[](int64_t index) { return data()[index]; }
  const Number& operator[](int64_t index) const { return data()[index]; }
  std::span<Number> all() { return {data(), static_cast<size_t>(size_)}; }
  std::span<const Number> all() const { return {data(), static_cast<size_t>(size_)}; }

 private:
  std::unique_ptr<void, FreeZeros> memory_;
  int64_t size_ = 0;
};

}  // namespace parlour
