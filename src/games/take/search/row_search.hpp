// Periods of one set with few moves, from a row of its values.
#pragma once

#include <functional>
#include <optional>

#include "core/state.hpp"
#include "games/take/pile_stream.hpp"
#include "games/take/search/rows.hpp"

namespace parlour::take {

// Whether the set's moves are few beside the piles of one step along a row.
bool suits_rows(const Moves& moves, Sequence sequence);

// Of values that have a byte each. Undecided unless the last `window` of them also lie earlier.
Periodicity periodicity_in_row(std::span<const uint8_t> values, int64_t window);

// Writes those piles of a row, which has a window of zeros before it and row_slack after it. False
// if a value does not fit in its byte.
using FillRow = std::function<bool(uint8_t* row, Range piles)>;

// Keeps every value, so it gives up (and is empty) where one does not fit, or it would need over
// `most_piles` of them. Undecided where preperiod + period would exceed max_piles.
std::optional<Periodicity> search_growing_row(int64_t window, int64_t max_piles, int64_t most_piles,
                                              const FillRow& fill);

// The same with the values of extend_row.
std::optional<Periodicity> search_whole_row(const Moves& moves, Sequence sequence,
                                            int64_t max_piles, int64_t most_piles);

// The bytes of extend_row, for a search too long to keep them.
class RowStream {
 public:
  using Number = uint8_t;

  RowStream(const Moves& moves, Sequence sequence, int64_t expected_piles, const Poll& poll);
  void next(std::span<Number> values);
  void visit(State& state) { state(read_, computed_, row_.all()); }

 private:
  Pacer pacer_;
  const Moves& set_;
  Sequence sequence_;
  Zeros<Number> row_;
  int64_t read_;  // the position in the row of the next pile
  int64_t computed_;
};

}  // namespace parlour::take
