#pragma once

#include <algorithm>
#include <cmath>

namespace parlour {

// A figure of an estimate. The two ends differ where trials could not settle it.
struct Bounds {
  double low = 0;
  double high = 0;

  static Bounds about(double figure) { return {figure, figure}; }
  static Bounds at_least(double figure) { return {figure, INFINITY}; }

  bool is_lower_bound() const { return std::isinf(high); }
  // Otherwise the high end is close enough to stand for the figure.
  bool is_upper_bound() const { return !is_lower_bound() && high > 1.5 * low; }
  // The end that is reported.
  double figure() const { return is_lower_bound() ? low : high; }

  Bounds& operator+=(Bounds other) { return *this = *this + other; }
  friend Bounds operator+(Bounds a, Bounds b) { return {a.low + b.low, a.high + b.high}; }
  // For a factor above 0.
  friend Bounds operator*(Bounds a, double factor) { return {a.low * factor, a.high * factor}; }
  friend Bounds greater_of(Bounds a, Bounds b) {
    return {std::max(a.low, b.low), std::max(a.high, b.high)};
  }
};

}  // namespace parlour
