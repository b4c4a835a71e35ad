// Most sets repeat within some thousands of piles, which fit in the nearest cache. So all values
// are kept, and none is computed twice. Whenever the row has grown by a half, its last window is
// looked for from the start. Two neighbouring places of it are a period apart, and going back from
// the first shows where the values began to repeat.
//
// Gain of a row over the streams of pile_stream: 2.3 times for all two-move sets to 1,000. For long
// searches in symmetric seven-move sets, it is 2 times for who wins and 3.7 for Grundy values.

#include "games/take/search/row_search.hpp"

#include <algorithm>
#include <cstring>

namespace parlour::take {
namespace {

constexpr int64_t row_stream_piece = int64_t{1} << 14;

// The piles that win without a move, and are left as 0.
int64_t stuck_winners(const Moves& moves, Sequence sequence) {
  return sequence == Sequence::misere_wins ? moves[0] : 0;
}

}  // namespace

bool suits_rows(const Moves& moves, Sequence sequence) {
  const int64_t step = std::min<int64_t>(moves[0], 32);
  if (sequence == Sequence::grundy) return std::ssize(moves) <= 2 * step + 1;
  return step >= 16 && std::ssize(moves) <= 4 + 2 * step;
}

Periodicity periodicity_in_row(std::span<const uint8_t> values, int64_t window) {
  const std::span<const uint8_t> last = values.last(window);
  const auto first = find_in_row(last, values.first(values.size() - 1), never_stop);
  if (!first) return {};
  const int64_t period = 1 + find_in_row(last, values.subspan(*first + 1), never_stop).value();
  return {start_of_repeats(values.data(), *first, period), period};
}

std::optional<Periodicity> search_growing_row(int64_t window, int64_t max_piles, int64_t most_piles,
                                              const FillRow& fill) {
  const int64_t enough = max_piles + window;
  std::vector<uint8_t> bytes;
  int64_t piles = 0;
  for (int64_t wanted = 4 * window; wanted <= most_piles; wanted += wanted / 2) {
    const int64_t end = std::min(wanted, enough);
    bytes.resize(window + end + row_slack);
    uint8_t* const row = bytes.data() + window;
    if (!fill(row, {piles, end})) return std::nullopt;
    piles = end;

    const Periodicity found = periodicity_in_row({row, static_cast<size_t>(piles)}, window);
    if (found.decided()) return found.within(max_piles);
    if (piles == enough) return Periodicity{};
  }
  return std::nullopt;
}

std::optional<Periodicity> search_whole_row(const Moves& moves, Sequence sequence,
                                            int64_t max_piles, int64_t most_piles) {
  const auto fill = [&moves, sequence](uint8_t* row, Range piles) {
    const int64_t first = std::max(piles.begin, stuck_winners(moves, sequence));
    extend_row(moves, sequence, row + first, piles.end - first);
    return always_fits_rows(moves, sequence) || !std::memchr(row + first, 0, piles.end - first);
  };
  return search_growing_row(moves.back(), max_piles, most_piles, fill);
}

RowStream::RowStream(const Moves& moves, Sequence sequence, int64_t expected_piles,
                     const Poll& poll)
    : pacer_(poll, static_cast<double>(expected_piles)),
      set_(moves),
      sequence_(sequence),
      row_(2 * moves.back() + row_stream_piece + row_slack),
      read_(moves.back()),
      computed_(read_ + stuck_winners(moves, sequence)) {}

void RowStream::next(std::span<Number> values) {
  const int64_t window = set_.back();
  Number* const row = row_.all().data();
  while (!values.empty()) {
    if (read_ == computed_) {
      if (computed_ > 2 * window) {
        std::memmove(row, row + computed_ - window, window);
        read_ = computed_ = window;
      }
      extend_row(set_, sequence_, row + computed_, row_stream_piece);
      computed_ += row_stream_piece;
    }
    const int64_t count = std::min({std::ssize(values), computed_ - read_, row_stream_piece});
    std::memcpy(values.data(), row + read_, count);
    values = values.subspan(count);
    read_ += count;
    pacer_.step(count);
  }
}

}  // namespace parlour::take
