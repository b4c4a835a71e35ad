#pragma once

#include <compare>
#include <string>

#include "core/integers.hpp"

namespace parlour {

// An exact number in lowest terms, with a positive denominator.
struct Fraction {
  int64_t numerator = 0;
  int64_t denominator = 1;

  static Fraction reduced(int64_t numerator, int64_t denominator);

  bool is_whole() const { return denominator == 1; }
  // For computing. With parts above 2^53 it can miss the nearest double, but released values depend
  // on it.
  double to_double() const {
    return static_cast<double>(numerator) / static_cast<double>(denominator);
  }
  // For scales, from which users select with doubles of their own.
  double nearest_double() const;
  // "3" or "3/2".
  std::string text() const;
  void append_to(std::string& text) const;

  bool operator==(const Fraction&) const = default;
  std::strong_ordering operator<=>(const Fraction& other) const {
    return int128_t{numerator} * other.denominator <=> int128_t{other.numerator} * denominator;
  }
};

}  // namespace parlour
