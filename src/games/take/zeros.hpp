#pragma once

#include <cstdlib>
#include <memory>
#include <new>
#include <span>
#include <type_traits>

#include "core/integers.hpp"

namespace parlour::take {

// An array that begins as all zeros. A vector would write them all at once, which for gigabytes
// takes seconds and cannot be stopped. Here the system supplies each page when it is first used.
template <class Number>
class Zeros {
  static_assert(std::is_trivially_copyable_v<Number>);

 public:
  Zeros() = default;
  explicit Zeros(int64_t size)
      : numbers_(static_cast<Number*>(std::calloc(size, sizeof(Number)))), size_(size) {
    if (size > 0 && !numbers_) throw std::bad_alloc();
  }

  int64_t size() const { return size_; }
  Number& operator[](int64_t index) { return numbers_.get()[index]; }
  const Number& operator[](int64_t index) const { return numbers_.get()[index]; }
  std::span<Number> all() { return {numbers_.get(), static_cast<size_t>(size_)}; }
  std::span<const Number> all() const { return {numbers_.get(), static_cast<size_t>(size_)}; }

 private:
  struct Free {
    void operator()(Number* numbers) const { std::free(numbers); }
  };

  std::unique_ptr<Number, Free> numbers_;
  int64_t size_ = 0;
};

}  // namespace parlour::take
