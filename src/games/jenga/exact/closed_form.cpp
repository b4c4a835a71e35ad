#include "games/jenga/exact/closed_form.hpp"

namespace parlour::jenga {
namespace {

// 1, 1 + s and 2 - s, each times the denominator of s, so that N(t) <= 1 is decided exactly.
struct Scaled {
  explicit Scaled(Fraction s)
      : one(s.denominator), row_yield(one + s.numerator), loss(2 * one - s.numerator) {}

  int128_t one;
  int128_t row_yield;
  int128_t loss;
};

double ratio(int128_t top, int128_t bottom) {
  return static_cast<double>(top) / static_cast<double>(bottom);
}

}  // namespace

double closed_form_rows(const ExactPoint& point) {
  const Scaled scaled(point.side_chance);
  return ratio(3 * scaled.one * point.rows, scaled.loss);
}

double closed_form_turns(const ExactPoint& point) {
  const Scaled scaled(point.side_chance);
  return ratio(3 * scaled.row_yield * point.rows, scaled.loss);
}

ClosedFormDensities::ClosedFormDensities(const ExactPoint& point)
    : point_(point), densities_(point.rows, 1 + point.side()) {}

void ClosedFormDensities::next_turn() {
  const Scaled scaled(point_.side_chance);
  const int128_t block = 3 * scaled.one;
  const int128_t movable = 3 * scaled.row_yield * point_.rows - scaled.loss * turn_;
  ++turn_;
  if (movable <= block) return densities_.clear();

  const double kept = ratio(movable - block, movable);
  for (double& density : densities_) density *= kept;
  if (turn_ % 3 == 0) densities_.push_back(1 + point_.side());
}

}  // namespace parlour::jenga
