// The estimate of increpare, "A Jenga probability distribution" (2006), for any side chance s. It
// replaces the number of blocks that can still move by its mean, N(t) = (1 + s) R - t (2 - s) / 3.
#pragma once

#include <span>
#include <vector>

#include "games/jenga/exact/point.hpp"

namespace parlour::jenga {

// The playable rows and the turns when N reaches 0.
double closed_form_rows(const ExactPoint& point);
double closed_form_turns(const ExactPoint& point);

// Each row's density by D(t + 1) = D(t) (1 - 1 / N(t)). The gamma functions that solve this would
// differ in their last bits from one maths library to the next.
class ClosedFormDensities {
 public:
  explicit ClosedFormDensities(const ExactPoint& point);

  // From row 0 up; every later row is 0.
  std::span<const double> rows() const { return densities_; }
  void next_turn();

 private:
  ExactPoint point_;
  int64_t turn_ = 0;
  std::vector<double> densities_;
};

}  // namespace parlour::jenga
