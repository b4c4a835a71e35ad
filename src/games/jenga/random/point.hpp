#pragma once

#include <optional>

#include "core/philox.hpp"
#include "games/jenga/parameters.hpp"
#include "study/cursors.hpp"

namespace parlour::jenga {

// Up to this many starting rows, a pick counts the rows of a kind from the bottom up, which suits
// row_kernel.cpp. Above it their order is the one that suits list_kernel.cpp. Any order gives the
// same chances, but not the same games, so this is as frozen as the random numbers.
inline constexpr int64_t most_ordered_rows = 85;

// For n below 2^16 / value, n / value is the high half of (n + 1) * reciprocal.
struct SmallDivisor {
  explicit SmallDivisor(int64_t divisor) : value(divisor), reciprocal(65535 / divisor) {}

  int64_t value;
  int64_t reciprocal;
};

// The weights of a full and a half row as small whole numbers.
struct SmallWeights {
  SmallDivisor full;
  SmallDivisor half;
};

// All that the towers of one point of jenga.random depend on.
struct RandomPoint {
  RandomPoint(int64_t starting_rows, Policy policy, Fraction side_chance, StreamKey stream_key);

  bool keeps_rows_in_order() const { return rows <= most_ordered_rows; }

  int64_t rows;                               // playable at the start
  double full_weight;                         // see full_row_weight
  std::optional<SmallWeights> small_weights;  // empty if their ratio has no small form
  uint64_t side_threshold;  // floor(side_chance * 2^32): a side number below it takes a side
  StreamKey key;
};

class RandomPoints {
 public:
  explicit RandomPoints(const Sweep& sweep);

  RandomPoint at(int64_t point);

 private:
  AxisReader<int64_t> layers_;
  AxisReader<Rules> rules_;
  AxisReader<Policy> policy_;
  AxisReader<Fraction> side_chance_;
  PointTexts streams_;
};

}  // namespace parlour::jenga
