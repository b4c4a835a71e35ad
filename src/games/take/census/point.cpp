#include "games/take/census/point.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "games/take/cut.hpp"
#include "games/take/parameters.hpp"
#include "games/take/search/period_batch.hpp"

namespace parlour::take {

CensusPoint::CensusPoint(const Sweep& sweep, int64_t point)
    : sequence_(sweep.at(keys::sequence, point)),
      sizes_{sweep.at(keys::largest_move, point), sweep.at(keys::move_count, point)},
      max_piles_(sweep.setting(keys::max_piles)) {
  const int64_t largest = sizes_.largest_move;
  if (!takes_any_count()) {
    const std::optional<int64_t> count = smaller_moves(sizes_).count();
    if (!count) {
      sweep.refuse("move_count",
                   fmt::format("2^63 or more sets have {} moves and a largest move of {}; lower "
                               "move_count or largest_move",
                               sizes_.move_count, largest));
    }
    sets_ = *count;
    sets_in_part_ = sets_in_block(sizes_, sequence_);
    return;
  }
  if (largest > largest_move_in_lanes) {
    sweep.refuse("largest_move",
                 fmt::format("2^{} sets have a largest move of {}, too many to finish; use at "
                             "most {}, or give a move_count",
                             largest - 1, largest, largest_move_in_lanes));
  }
  sets_ = int64_t{1} << (largest - 1);
  sets_in_part_ = int64_t{1} << open_moves_in_block(largest, sequence_);
}

int64_t CensusPoint::parts() const { return std::max<int64_t>(1, divide_up(sets_, sets_in_part_)); }

Family CensusPoint::family(MoveBits small_moves, int64_t open_moves) const {
  const MoveBits largest = bit_of(sizes_.largest_move);
  const MoveBits fixed = (largest - 1) >> open_moves;
  return {largest | (small_moves & fixed), (largest - 1) & ~fixed};
}

Census CensusPoint::census_of_part(int64_t part, const Poll& poll) const {
  if (takes_any_count()) {
    const int open_moves = std::countr_zero(static_cast<uint64_t>(sets_in_part_));
    return census_of(family(part, open_moves), sequence_, max_piles_, poll);
  }
  const int64_t first = part * sets_in_part_;
  const Range numbers{first, first + std::min(sets_in_part_, sets_ - first)};
  return census_of(Stretch{sizes_, numbers}, sequence_, max_piles_, poll);
}

double CensusPoint::rough_part_time() const {
  const double sets = static_cast<double>(sets_) / static_cast<double>(parts());
  if (!takes_any_count()) return 1e4 + sets * rough_set_time(sizes_, sequence_);
  const auto largest = static_cast<double>(sizes_.largest_move);
  return 1e4 + sets * (sequence_ == Sequence::grundy ? largest * largest * largest / 150 : 5);
}

double CensusPoint::memory() const {
  const double results = takes_any_count() ? 0 : 16 * static_cast<double>(sets_in_part_);
  return sets_ == 0 ? 0 : results + batch_memory(sizes_.largest_move, sequence_);
}

}  // namespace parlour::take
