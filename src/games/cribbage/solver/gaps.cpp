// The ends of the gaps are held in floating point. That is safe because each is a sum of positive
// terms, so its relative error stays below 2^-44, and every gap is narrowed by more than that. An
// error can only cause a start to be played that need not have been.
#include "games/cribbage/solver/gaps.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "games/cribbage/solver/first_games.hpp"

namespace parlour::cribbage {
namespace {

constexpr double slightly_more = 1 + 0x1p-40;
constexpr double slightly_less = 1 - 0x1p-40;

// Fewer starts than this are played faster than their gap is found.
constexpr int64_t fewest_to_split = 16;
// The same, for the starts within a gap of a pattern.
constexpr double fewest_in_a_gap = 1.5;
// Of an interval's starts, a line must hold this share.
constexpr double least_share_for_a_pattern = 0.25;
// The first games leave about this share of their starts to the lanes that look for cycles.
constexpr double share_left_to_lanes = 1.0 / 256;

// The first of the indices that lies beyond a place on the line.
int64_t index_after(double place, Range indices) {
  if (place < static_cast<double>(indices.begin)) return indices.begin;
  return static_cast<int64_t>(std::min(place, static_cast<double>(indices.end - 1))) + 1;
}

}  // namespace

void Gaps::use(const Stakes& stakes) {
  const bool is_whole = stakes.multiplier.is_whole();
  if (stakes.multiplier != stakes_.multiplier) {
    patterns_.clear();
    has_table_ = false;
  }
  stakes_ = stakes;
  shrink_ = 1 / stakes.multiplier.to_double();
  drift_ = is_whole ? 0 : shrink_ / (1 - shrink_) * slightly_more;
  deepest_game_ = std::min(is_whole ? unlimited_games : max_games_, FirstGames::most_games);
}

void Gaps::settle(const Line& line) {
  const auto step = static_cast<double>(line.step);
  const double fixed = static_cast<double>(line.fixed) / step;
  line_ = {.begin = {fixed * slightly_more, drift_ / step * slightly_more},
           .end = {fixed * slightly_less, -drift_ / step},
           .first = static_cast<double>(line.first) / step};
  const size_t room = line.size + std::max(SortedStarts::spare_places, FirstGames::spare_places);
  if (room_ < room) {
    room_ = room;
    to_play_ = std::make_unique_for_overwrite<int32_t[]>(room);
    if (fates_.detail.games) bust_games_ = std::make_unique_for_overwrite<int8_t[]>(room);
  }
  sorted_ = {.to_play = to_play_.get(), .bust_games = bust_games_.get()};
  games_reached_ = 0;
  descend({0, line.size}, {});

  size_t left = sorted_.count_to_play;
  if (left > 0) {
    const double more_games = std::log(share_left_to_lanes) / std::log(2 * shrink_ * slightly_less);
    const auto games =
        std::min(games_reached_ + 1 + static_cast<int64_t>(more_games), deepest_game_);
    left = drop_early_busts({stakes_, games}, line, {to_play_.get(), left}, sorted_.bust_games);
  }
  if (fates_.detail.games) write_games(line);
  progress_.count(line.size - static_cast<int64_t>(left));
  for (const int64_t index : std::span(to_play_.get(), left)) {
    lanes_.add(line.a_at(index), line.total_at(index), line.position_at(index));
  }
}

// The gaps are the same for both players, so shares here are those of the amount that rises.
void Gaps::descend(Range indices, const ShareInterval& interval) {
  if (indices.size() < fewest_to_split || interval.games == deepest_game_) {
    return leave_to_play(indices, interval.games);
  }
  if (const std::optional<int> games = games_worth_a_pattern(indices, interval)) {
    games_reached_ = std::max(games_reached_, interval.games + *games);
    return sort_by_pattern(pattern_of(*games), interval, line_, indices, sorted_);
  }

  const ShareInterval lower = interval.lower_part(shrink_);
  const ShareInterval upper = interval.upper_part(shrink_);
  const double from =
      ((lower.below + lower.width) * line_.begin.fixed + line_.begin.drift) / lower.above;
  const double to = (upper.below * line_.end.fixed + line_.end.drift) / (upper.above + upper.width);
  if (!(from < to)) return leave_to_play(indices, interval.games);
  const Range busts{index_after(from - line_.first, indices),
                    index_after(to - line_.first, indices)};
  descend({indices.begin, busts.begin}, lower);
  if (sorted_.bust_games != nullptr) {
    std::fill_n(sorted_.bust_games + busts.begin, busts.size(), static_cast<int8_t>(lower.games));
  }
  descend({busts.end, indices.end}, upper);
}

// Nothing if one pattern would not do. Near a share of 1 the starts are too unevenly spread.
std::optional<int> Gaps::games_worth_a_pattern(Range indices, const ShareInterval& interval) const {
  if (interval.above < interval.width) return std::nullopt;
  const double middle = interval.above + interval.width / 2;
  const double least_gap = fewest_in_a_gap + 2 * line_.begin.drift / middle;
  const double starts = interval.width * line_.begin.fixed / (middle * middle);
  // A line that crosses only a sliver of the interval would pay for gaps that it never meets.
  if (static_cast<double>(indices.size()) < least_share_for_a_pattern * starts) return std::nullopt;
  double gap = starts * (1 - 2 * shrink_);
  for (int games = 0; games <= GapPattern::most_games; ++games, gap *= shrink_) {
    if (gap < least_gap || interval.games + games == deepest_game_) return games;
  }
  return std::nullopt;
}

const GapPattern& Gaps::pattern_of(int games) {
  while (std::ssize(patterns_) <= games) patterns_.emplace_back(shrink_, std::ssize(patterns_));
  return patterns_[games];
}

void Gaps::leave_to_play(Range indices, int64_t games) {
  if (indices.size() == 0) return;
  int32_t* const place = sorted_.to_play + sorted_.count_to_play;
  std::iota(place, place + indices.size(), static_cast<int32_t>(indices.begin));
  sorted_.count_to_play += indices.size();
  games_reached_ = std::max(games_reached_, games);
}

void Gaps::write_games(const Line& line) {
  fates_.games.write(1, [&](auto* numbers) {
    const int8_t* const games = bust_games_.get();
    auto* const first = numbers + line.position;
    const int64_t stride = line.stride;
    const int64_t size = line.size;
    if (stride == 1) {
      std::copy_n(games, size, first);
    } else {
      for (int64_t i = 0; i < size; ++i) first[i * stride] = games[i];
    }
  });
}

// A cell counts only if half a cell on each side of it lies in the gap too. That covers the error
// of a share, and the drift, which is below 1, of any total of at least 4 * cells.
void Gaps::tabulate(const ShareInterval& interval) {
  if (interval.width * cells < 4 || interval.games == deepest_game_) return;
  const ShareInterval lower = interval.lower_part(shrink_);
  const ShareInterval upper = interval.upper_part(shrink_);
  const auto begin = static_cast<int64_t>((lower.below + lower.width) * cells + 1.5);
  const auto end = static_cast<int64_t>(upper.below * cells - 0.5);
  for (int64_t cell = begin; cell < end; ++cell)
    bust_game_[cell] = static_cast<int8_t>(lower.games);
  tabulate(lower);
  tabulate(upper);
}

void Gaps::settle(std::span<const int64_t> a, std::span<const int64_t> b, int64_t first_position) {
  if (!has_table_) {
    bust_game_.fill(0);
    tabulate({});
    has_table_ = true;
  }
  const int64_t least_total = drift_ == 0 ? 1 : 4 * cells;
  for (int64_t i = 0; i < std::ssize(a); ++i) {
    const int64_t total = a[i] + b[i];
    const double share =
        total < least_total ? 0 : static_cast<double>(a[i]) / static_cast<double>(total);
    const int64_t games = bust_game_[static_cast<int64_t>(share * cells)];
    if (games == 0) {
      lanes_.add(a[i], total, first_position + i);
    } else {
      if (fates_.detail.games) fates_.games.set(first_position + i, games);
      progress_.count();
    }
  }
}

}  // namespace parlour::cribbage
