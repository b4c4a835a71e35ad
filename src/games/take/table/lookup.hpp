#pragma once

#include <algorithm>
#include <array>
#include <numeric>

#include "games/take/table/shape.hpp"

namespace parlour::take {

// What a table holds for those piles of an axis. find(positions, is_run, values) gives the values
// at a few positions, where `is_run` says that each position follows the one before.
template <class Number, class Find>
std::vector<Number> look_up(const TableShape& shape, const Axis& piles, Range indices,
                            const Find& find) {
  const Progression* range = piles.progression();
  const int64_t step = range != nullptr ? range->step : 0;
  // Beyond the table, the values of a rising range repeat after one lap of the period.
  int64_t lap = 0;
  int64_t found = indices.size();
  if (shape.period > 0 && step > 0) {
    lap = shape.period / std::gcd(shape.period, step);
    const int64_t inside =
        divide_up(std::max<int64_t>(0, shape.size - piles.whole(indices.begin)), step);
    found = std::min(found, inside + lap);
  }

  constexpr int64_t batch = 1024;  // so that the positions stay in the cache
  std::array<int64_t, batch> room;
  std::vector<Number> values(indices.size());
  for (int64_t i = 0; i < found; i += batch) {
    const std::span positions(room.data(), std::min(batch, found - i));
    find_positions(shape, piles, indices.begin + i, positions);
    const bool is_run =
        step == 1 && piles.whole(indices.begin + i + std::ssize(positions) - 1) < shape.size;
    find(positions, is_run, std::span(&values[i], positions.size()));
  }
  for (int64_t i = found; i < indices.size(); i += lap, lap *= 2)
    std::copy_n(&values[i - lap], std::min(lap, indices.size() - i), &values[i]);
  return values;
}

}  // namespace parlour::take
