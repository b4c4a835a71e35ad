#include "games/take/census/point.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "games/take/cut.hpp"
#include "games/take/parameters.hpp"
#include "games/take/search/period_batch.hpp"

namespace parlour::take {

static_assert(largest_move_of_all_sets <= largest_move_in_lanes, "only lanes take families");

CensusPoint::CensusPoint(const Sweep& sweep, int64_t point)
    : sequence_(sweep.at(keys::sequence, point)),
      numbered_{{sweep.at(keys::largest_move, point), sweep.at(keys::move_count, point)},
                sweep.at(keys::family, point)},
      max_piles_(sweep.setting(keys::max_piles)) {
  const auto [largest, move_count] = numbered_.sizes;
  const bool symmetric = numbered_.family == SetFamily::symmetric;
  const std::string_view noun = symmetric ? "symmetric sets" : "sets";
  const int64_t limit = symmetric ? largest_move_of_all_symmetric_sets : largest_move_of_all_sets;
  if (move_count == 0 && largest > limit) {
    sweep.refuse("largest_move",
                 fmt::format("2^{} {} have a largest move of {}, too many to finish; use at "
                             "most {}, or give a move_count",
                             symmetric ? largest / 2 : largest - 1, noun, largest, limit));
  }
  const std::optional<int64_t> count = numbered_.count();
  if (!count) {
    sweep.refuse("move_count",
                 fmt::format("2^63 or more {} have {} moves and a largest move of {}; lower "
                             "move_count or largest_move",
                             noun, move_count, largest));
  }
  sets_ = *count;
  if (symmetric) {
    sets_in_part_ = symmetric_sets_in_block(numbered_.sizes, sequence_, sets_);
  } else if (move_count == 0) {
    sets_in_part_ = int64_t{1} << open_moves_in_block(largest, sequence_);
  } else {
    sets_in_part_ = sets_in_block(numbered_.sizes, sequence_);
  }
}

int64_t CensusPoint::parts() const { return std::max<int64_t>(1, divide_up(sets_, sets_in_part_)); }

Family CensusPoint::family(MoveBits small_moves, int64_t open_moves) const {
  const MoveBits largest = bit_of(numbered_.sizes.largest_move);
  const MoveBits fixed = (largest - 1) >> open_moves;
  return {largest | (small_moves & fixed), (largest - 1) & ~fixed};
}

Census CensusPoint::census_of_part(int64_t part, const Poll& poll, PeriodCounts* counts) const {
  if (takes_every_set()) {
    const int open_moves = std::countr_zero(static_cast<uint64_t>(sets_in_part_));
    return census_of(family(part, open_moves), sequence_, max_piles_, poll, counts);
  }
  const int64_t first = part * sets_in_part_;
  const Range numbers{first, first + std::min(sets_in_part_, sets_ - first)};
  return census_of(Stretch{numbered_, numbers}, sequence_, max_piles_, poll, counts);
}

double CensusPoint::rough_part_time() const {
  const double sets = static_cast<double>(sets_) / static_cast<double>(parts());
  const SetSizes sizes = numbered_.sizes;
  if (numbered_.family == SetFamily::symmetric) {
    return 1e4 + sets * nominal_symmetric_time(sizes, sequence_);
  }
  if (!takes_every_set()) return 1e4 + sets * rough_set_time(sizes, sequence_);
  const auto largest = static_cast<double>(sizes.largest_move);
  return 1e4 + sets * (sequence_ == Sequence::grundy ? largest * largest * largest / 250 : 2.5);
}

double CensusPoint::memory() const {
  const int64_t results = takes_every_set() ? 0 : std::min(sets_in_part_, most_sets_at_once);
  if (sets_ == 0) return 0;
  return 16 * static_cast<double>(results) + batch_memory(numbered_.sizes.largest_move, sequence_);
}

// Fits to the tables of small censuses, with room to spare.
double CensusPoint::rough_distinct_periods() const {
  const auto largest = static_cast<double>(numbered_.sizes.largest_move);
  const auto sets = static_cast<double>(sets_);
  const int64_t move_count = numbered_.sizes.move_count;
  const bool symmetric = numbered_.family == SetFamily::symmetric;
  if (move_count > 0 && move_count <= 3) return std::min(sets, 3 * largest);
  if (move_count == 4) return std::min(sets, largest * largest / 2);
  if (move_count == 0 && symmetric) return std::min(sets, 500 + std::pow(largest, 6) / 4e5);
  return std::min(sets, (symmetric ? 30 : 3) * largest * largest);
}

}  // namespace parlour::take
