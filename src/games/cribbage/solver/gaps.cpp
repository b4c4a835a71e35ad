// The ends of the gaps are held in floating point. That is safe because each is a sum of positive
// terms, so its relative error stays below 2^-44, and every gap is narrowed by more than that. An
// error can only send a start to the lanes that need not have gone there.
#include "games/cribbage/solver/gaps.hpp"

namespace parlour::cribbage {
namespace {

constexpr double slightly_more = 1 + 0x1p-40;
constexpr double slightly_less = 1 - 0x1p-40;

// Fewer starts than this are played faster than their gap is found.
constexpr int64_t fewest_to_split = 4;

// The first of the indices that lies beyond a place on the line.
int64_t index_after(double place, Range indices) {
  if (place < static_cast<double>(indices.begin)) return indices.begin;
  return static_cast<int64_t>(std::min(place, static_cast<double>(indices.end - 1))) + 1;
}

}  // namespace

void Gaps::use(Fraction multiplier) {
  shrink_ = 1 / multiplier.to_double();
  drift_ = multiplier.is_whole() ? 0 : shrink_ / (1 - shrink_) * slightly_more;
  deepest_game_ = multiplier.is_whole() ? INT8_MAX : std::min<int64_t>(max_games_, INT8_MAX);
  has_table_ = false;
}

Gaps::Interval Gaps::lower_part(const Interval& interval) const {
  return {interval.below, interval.width * shrink_, interval.above + interval.width * (1 - shrink_),
          interval.games + 1};
}

Gaps::Interval Gaps::upper_part(const Interval& interval) const {
  return {interval.below + interval.width * (1 - shrink_), interval.width * shrink_, interval.above,
          interval.games + 1};
}

void Gaps::settle(const Line& line) {
  starts_per_unit_ = 1 / static_cast<double>(line.step);
  descend(line, {0, line.size}, {});
}

// The gaps are the same for both players, so shares here are those of the amount that rises.
void Gaps::descend(const Line& line, Range indices, const Interval& interval) {
  if (indices.size() < fewest_to_split || interval.games == deepest_game_) {
    return lanes_.add(line, indices);
  }
  const Interval lower = lower_part(interval);
  const Interval upper = upper_part(interval);
  // amount > share * (amount + fixed) + drift when amount > (share * fixed + drift) / (1 - share).
  const auto fixed = static_cast<double>(line.fixed);
  const double from = ((lower.below + lower.width) * fixed + drift_) * slightly_more / lower.above;
  const double to = (upper.below * fixed * slightly_less - drift_) / (upper.above + upper.width);
  if (!(from < to)) return lanes_.add(line, indices);

  const auto first = static_cast<double>(line.first);
  const Range busts{index_after((from - first) * starts_per_unit_, indices),
                    index_after((to - first) * starts_per_unit_, indices)};
  write_busts(line, busts, lower.games);
  descend(line, {indices.begin, busts.begin}, lower);
  descend(line, {busts.end, indices.end}, upper);
}

void Gaps::write_busts(const Line& line, Range indices, int64_t games) {
  progress_.settled += indices.size();
  if (!fates_.detail.games || indices.size() == 0) return;
  fates_.games.write(games, [&]<class Number>(Number* numbers) {
    Number* const first = numbers + line.position_at(indices.begin);
    const auto value = static_cast<Number>(games);
    const int64_t stride = line.stride;
    const int64_t size = indices.size();
    if (stride == 1) {
      std::fill_n(first, size, value);
    } else {
      for (int64_t i = 0; i < size; ++i) first[i * stride] = value;
    }
  });
}

// A cell counts only if half a cell on each side of it lies in the gap too. That covers the error
// of a share, and the drift, which is below 1, of any total of at least 4 * cells.
void Gaps::tabulate(const Interval& interval) {
  if (interval.width * cells < 4 || interval.games == deepest_game_) return;
  const Interval lower = lower_part(interval);
  const Interval upper = upper_part(interval);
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
      ++progress_.settled;
    }
  }
}

}  // namespace parlour::cribbage
