// Chooses among the ways to find the period of one set.
//
// Gain of keeping a stream's values over window_search alone: 1.4 to 1.7 times for many sets with a
// small least move and a largest from 200 to 1,500.
#include "games/take/search/period_search.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>

#include "core/resumable.hpp"
#include "games/take/search/row_search.hpp"
#include "games/take/search/stride_search.hpp"
#include "games/take/search/window_search.hpp"

namespace parlour::take {
namespace {

// Beyond this, keeping every value no longer pays.
constexpr int64_t most_row_piles = int64_t{1} << 20;

// A stride's cost grows with the largest move, and so does that of its table.
int64_t most_row_piles_before_strides(int64_t largest_move) {
  return std::max<int64_t>(1 << 13, largest_move * largest_move / 8);
}

// Keeps each of a stream's values as a byte. Empty if that cannot be done.
template <class Stream>
std::optional<Periodicity> search_kept_stream(const Moves& moves, Sequence sequence,
                                              int64_t max_piles, int64_t most_piles,
                                              const Poll& poll) {
  Stream stream(moves, sequence, max_piles, poll.held_at(0));
  std::vector<typename Stream::Number> added;
  const auto fill = [&](uint8_t* row, Range piles) {
    added.resize(piles.size());
    stream.next(added);
    std::ranges::transform(added, row + piles.begin,
                           [](auto value) { return static_cast<uint8_t>(value); });
    return moves.size() <= UINT8_MAX || std::ranges::max(added) <= UINT8_MAX;
  };
  return search_growing_row(moves.back(), max_piles, most_piles, fill);
}

bool suits_strides(const Moves& moves, Sequence sequence) {
  return sequence != Sequence::grundy && moves.back() <= largest_move_in_strides;
}

// Keeps every value, so that none is computed twice. Empty if the period does not show soon.
std::optional<Periodicity> search_short_period(const Moves& moves, Sequence sequence,
                                               int64_t max_piles, const Poll& poll) {
  const int64_t most_piles =
      suits_strides(moves, sequence) ? most_row_piles_before_strides(moves.back()) : most_row_piles;
  if (suits_rows(moves, sequence)) {
    const auto found = search_whole_row(moves, sequence, max_piles, most_piles);
    if (found || always_fits_rows(moves, sequence)) return found;
  }
  if (sequence == Sequence::grundy)
    return search_kept_stream<GrundyStream>(moves, sequence, max_piles, most_piles, poll);
  return search_kept_stream<WinsStream>(moves, sequence, max_piles, most_piles, poll);
}

Periodicity search_long_period(const Moves& moves, Sequence sequence, int64_t max_piles,
                               const Poll& poll) {
  if (suits_strides(moves, sequence))
    return search_in_strides(moves, convention_of(sequence), max_piles, poll);
  if (suits_rows(moves, sequence) && always_fits_rows(moves, sequence))
    return search_by_windows<RowStream>(moves, sequence, max_piles, poll);
  if (sequence == Sequence::grundy)
    return search_by_windows<GrundyStream>(moves, sequence, max_piles, poll);
  return search_by_windows<WinsStream>(moves, sequence, max_piles, poll);
}

}  // namespace

Periodicity search_period(const Moves& moves, Sequence sequence, int64_t max_piles,
                          const Poll& poll) {
  const std::optional<Periodicity> found = search_short_period(moves, sequence, max_piles, poll);
  if (found) return *found;
  return remembered(poll, {"period", {static_cast<int64_t>(sequence), max_piles}, moves},
                    [&] { return search_long_period(moves, sequence, max_piles, poll); });
}

double typical_piles(SetSizes sizes) {
  const auto largest = static_cast<double>(sizes.largest_move);
  return largest * (sizes.move_count <= 2 ? 4 : std::clamp(std::sqrt(largest), 4.0, 100.0));
}

double search_memory(int64_t largest_move, Sequence sequence) {
  return 2 * most_row_piles + window_search_bytes(largest_move, sequence);
}

}  // namespace parlour::take
