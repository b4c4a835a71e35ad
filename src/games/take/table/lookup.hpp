#pragma once

#include <functional>
#include <numeric>

#include "games/take/table/shape.hpp"

namespace parlour::take {

// Gives what a table holds for the piles of an axis. Any thread may ask.
template <class Number>
class Lookup {
 public:
  // Finds the values at some positions. `is_run` says that each position follows the one before.
  using Find = std::function<void(std::span<const int64_t> positions, bool is_run,
                                  std::span<Number> values, Pacer& pacer)>;

  // If many more are wanted than the table has, each is found only once.
  Lookup(const TableShape& shape, const Axis& piles, int64_t wanted, Find find, const Poll& poll)
      : shape_(shape), piles_(piles), find_(std::move(find)) {
    if (wanted < 2 * shape.size) return;
    std::vector<int64_t> all(shape.size);
    std::iota(all.begin(), all.end(), 0);
    known_.resize(shape.size);
    Pacer pacer(poll);
    find_(all, true, known_, pacer);
  }

  // It polls, but its share stands still.
  std::vector<Number> at(Range indices, const Poll& poll) const {
    constexpr int64_t batch = 1024;  // so that the positions stay in the cache
    const Progression* range = piles_.progression();
    const bool is_run = shape_.period == 0 && range != nullptr && range->step == 1;
    std::vector<Number> values(indices.size());
    std::vector<int64_t> positions;
    Pacer pacer(poll);
    for (int64_t first = indices.begin; first < indices.end; first += batch) {
      find_positions(shape_, piles_, {first, std::min(first + batch, indices.end)}, positions);
      const std::span some(&values[first - indices.begin], positions.size());
      if (known_.empty()) {
        find_(positions, is_run, some, pacer);
      } else {
        std::ranges::transform(positions, some.begin(),
                               [known = known_.data()](int64_t at) { return known[at]; });
      }
    }
    return values;
  }

 private:
  const TableShape& shape_;
  const Axis& piles_;
  Find find_;
  std::vector<Number> known_;
};

}  // namespace parlour::take
