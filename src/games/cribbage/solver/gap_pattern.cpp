// Lanes turn the ends of all the gaps into indices. Most gaps, and most stretches between them, are
// then shorter than a vector. So each is written as one whole vector, with no branch on its length,
// and the next overwrites what was too much.
//
// Gain over splitting each interval: 1.4 times for a map of 30,000 squared at 3 in 1,000 bins,
// and 2.2 times for one of 400,000 squared. A stored map gains nothing.
#include "games/cribbage/solver/gap_pattern.hpp"

#include <algorithm>
#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "games/cribbage/solver/gap_pattern.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace parlour::cribbage::HWY_NAMESPACE {
namespace {
namespace hn = hwy::HWY_NAMESPACE;

using GapEnds = std::array<int32_t, size_t{1} << GapPattern::most_games>;

// For one end of each gap, the first of the indices that lies beyond it.
void find_indices(const std::vector<double>& below, const std::vector<double>& above,
                  const ShareInterval& interval, LineMeasure::Side side, double first,
                  Range indices, GapEnds& found) {
  const hn::CappedTag<double, 8> d;
  const hn::Rebind<int32_t, decltype(d)> wholes;
  const auto least_numerator = hn::Set(d, interval.below * side.fixed + side.drift);
  const auto numerator_span = hn::Set(d, interval.width * side.fixed);
  const auto least_denominator = hn::Set(d, interval.above);
  const auto denominator_span = hn::Set(d, interval.width);
  const auto lowest = hn::Set(d, static_cast<double>(indices.begin - 1));
  const auto highest = hn::Set(d, static_cast<double>(indices.end - 1));
  const double* const belows = below.data();
  const double* const aboves = above.data();
  for (size_t i = 0, size = below.size(); i < size; i += hn::Lanes(d)) {
    const auto amount =
        hn::Div(hn::MulAdd(hn::LoadU(d, belows + i), numerator_span, least_numerator),
                hn::MulAdd(hn::LoadU(d, aboves + i), denominator_span, least_denominator));
    const auto place = hn::Min(hn::Max(hn::Sub(amount, hn::Set(d, first)), lowest), highest);
    hn::StoreU(hn::Add(hn::DemoteTo(wholes, hn::Floor(place)), hn::Set(wholes, 1)), wholes,
               &found[i]);
  }
}

// Returns the place after them.
HWY_INLINE int32_t* write_indices(int64_t begin, int64_t count, int32_t* place) {
  const hn::CappedTag<int32_t, 16> d;
  constexpr int64_t lanes = hn::MaxLanes(d);
  auto indices = hn::Add(hn::Set(d, static_cast<int32_t>(begin)), hn::Iota(d, 0));
  hn::StoreU(indices, d, place);
  for (int64_t done = lanes; HWY_UNLIKELY(done < count); done += lanes) {
    indices = hn::Add(indices, hn::Set(d, lanes));
    hn::StoreU(indices, d, place + done);
  }
  return place + count;
}

HWY_INLINE void write_games(int64_t begin, int64_t end, int8_t game, int8_t* games) {
  const hn::CappedTag<int8_t, SortedStarts::spare_places> d;
  int64_t place = begin;
  do {
    hn::StoreU(hn::Set(d, game), d, games + place);
    place += hn::Lanes(d);
  } while (place < end);
}

}  // namespace

void sort_in_lanes(const GapPattern& pattern, const ShareInterval& interval,
                   const LineMeasure& line, Range indices, SortedStarts& sorted) {
  alignas(64) GapEnds begins;
  alignas(64) GapEnds ends;
  find_indices(pattern.below_begin, pattern.above_begin, interval, line.begin, line.first, indices,
               begins);
  find_indices(pattern.below_end, pattern.above_end, interval, line.end, line.first, indices, ends);
  const size_t gaps = pattern.games.size();

  // A gap that has been narrowed to nothing may be out of order, and is passed over.
  int32_t* place = sorted.to_play + sorted.count_to_play;
  int64_t next = indices.begin;
  for (size_t gap = 0; gap < gaps; ++gap) {
    const int64_t is_open = -int64_t{begins[gap] < ends[gap]};
    place = write_indices(next, (begins[gap] - next) & is_open, place);
    next = std::max(next, ends[gap] & is_open);
  }
  sorted.count_to_play = write_indices(next, indices.end - next, place) - sorted.to_play;

  int8_t* const bust_games = sorted.bust_games;
  if (bust_games == nullptr) return;
  const int8_t* const games = pattern.games.data();
  const int64_t earlier_games = interval.games;
  for (size_t gap = 0; gap < gaps; ++gap) {
    const int64_t begin = begins[gap] < ends[gap] ? begins[gap] : indices.end;
    write_games(begin, ends[gap], static_cast<int8_t>(earlier_games + games[gap]), bust_games);
  }
}

}  // namespace parlour::cribbage::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace parlour::cribbage {
HWY_EXPORT(sort_in_lanes);

GapPattern::GapPattern(double shrink, int64_t last_game) {
  add_gaps({}, shrink, last_game);
  constexpr int64_t most_lanes = 8;
  const int64_t padded_size = divide_up(std::ssize(games), most_lanes) * most_lanes;
  for (std::vector<double>* column : {&below_begin, &above_begin, &below_end, &above_end}) {
    column->resize(padded_size, 1);
  }
}

void GapPattern::add_gaps(const ShareInterval& interval, double shrink, int64_t last_game) {
  if (interval.games == last_game) return;
  const ShareInterval lower = interval.lower_part(shrink);
  const ShareInterval upper = interval.upper_part(shrink);
  add_gaps(lower, shrink, last_game);
  below_begin.push_back(lower.below + lower.width);
  above_begin.push_back(lower.above);
  below_end.push_back(upper.below);
  above_end.push_back(upper.above + upper.width);
  games.push_back(static_cast<int8_t>(lower.games));
  add_gaps(upper, shrink, last_game);
}

void sort_by_pattern(const GapPattern& pattern, const ShareInterval& interval,
                     const LineMeasure& line, Range indices, SortedStarts& sorted) {
  HWY_DYNAMIC_DISPATCH(sort_in_lanes)(pattern, interval, line, indices, sorted);
}

}  // namespace parlour::cribbage
#endif
