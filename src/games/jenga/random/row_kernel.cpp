// Whole games, one bit a tower, for the row densities of towers that keep their rows in order.
//
// The planes of a batch play side by side (row_games-inl.hpp). All their towers are on the same
// turn, so a row's tally is a count of set bits.
#include <algorithm>
#include <span>
#include <vector>

#include "games/jenga/random/tallies.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "games/jenga/random/row_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "games/jenga/random/row_games-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace parlour::jenga::HWY_NAMESPACE {
namespace {

// One less than a power of 2 is the cheapest to tally. More would crowd the first-level cache.
constexpr int planes_per_batch = 7;
constexpr int64_t towers_per_batch = planes_per_batch * towers_per_plane;

// The rows of each plane of a batch. A plane's are together, in the
// order in which a turn reads them. Every batch leaves them empty for the next.
class BatchRows {
 public:
  // An odd stride spreads the planes over the cache's sets.
  explicit BatchRows(int64_t starting_rows)
      : stride_((3 * starting_rows + 4) | 1), rows_(planes_per_batch * stride_) {}

  HWY_INLINE Row* of(int plane) { return rows_.data() + plane * stride_; }

 private:
  int64_t stride_;
  std::vector<Row> rows_;
};

// Adds the rows from `lowest` up of `count` planes to the cells, and returns the lowest that any
// tower can still play.
template <int count>
HWY_NOINLINE int64_t tally_turn(BatchRows& rows, int64_t lowest, std::span<uint64_t> cells) {
  const Row* planes[count];
  for (int plane = 0; plane < count; ++plane) planes[plane] = rows.of(plane);
  PlaneWords counts[3 * most_ordered_rows + 1];
  const auto count_row = [&](int64_t row) HWY_ATTR {
    Plane full[count], half[count];
#pragma GCC unroll 16
    for (int plane = 0; plane < count; ++plane) {
      full[plane] = planes[plane][row].full.load();
      half[plane] = without(planes[plane][row].last.load(), full[plane]);
    }
    counts[row].store(count_in_lanes<count>(full) |
                      hn::ShiftLeft<RowTally::half_shift>(count_in_lanes<count>(half)));
  };
  // Sums across lanes come a few rows behind, where they hold nothing up and need no vector unit.
  const auto add_row = [&](int64_t row) {
    uint64_t cell = cells[row];
    for (const uint64_t word : counts[row].words) cell += word;
    cells[row] = cell;
  };
  constexpr int lag = 2;
  const int64_t end = std::ssize(cells);
  for (int64_t row = lowest; row < end; ++row) {
    count_row(row);
    if (row - lag >= lowest) add_row(row - lag);
  }
  for (int64_t row = std::max(lowest, end - lag); row < end; ++row) add_row(row);
  while (lowest < std::ssize(cells) && is_empty(counts[lowest].load())) ++lowest;
  return lowest;
}

// The random numbers of one plane.
class PlaneDraws {
 public:
  HWY_NOINLINE void seed(const StreamKey& key, int64_t first_tower) {
    first_tower_ = first_tower;
    picks_.seed(key, group_picks, first_tower);
    sides_.seed(key, group_sides, first_tower);
  }

  HWY_NOINLINE void next_picks(const PickCounters& counters, LeadingBits& leading) {
    draw_picks(picks_, counters, leading);
  }

  HWY_NOINLINE Plane next_sides(const RandomPoint& point, const SideCounters& counters, int64_t row,
                                Plane playing) {
    return draw_sides(point, sides_, counters, first_tower_, row, playing);
  }

 private:
  Generators picks_, sides_;
  int64_t first_tower_;
};

template <int rank_digits>
class Batch {
 public:
  // `lengths.turns` begins at `first_of_turns`, and so may begin before the batch.
  HWY_INLINE Batch(const RandomPoint& point, BatchRows& rows, int64_t first_of_turns,
                   LengthTally lengths, RowTally& tally)
      : point_(point),
        rows_(rows),
        first_of_turns_(first_of_turns),
        lengths_(lengths),
        tally_(tally) {}

  HWY_INLINE void play(Range towers) {
    start(towers);
    for (; is_under_way(); ++turn_) {
      planes_ == 1 ? play_turn</*tallied_planes=*/1>() : play_turn<planes_per_batch>();
    }
  }

 private:
  // That of a game that takes nothing but centres.
  int64_t earliest_ending() const { return (3 * point_.rows - 2) / 2; }
  int64_t top() const { return point_.rows + turn_ / 3; }

  HWY_INLINE void start(Range towers) {
    planes_ = static_cast<int>(divide_up(towers.size(), towers_per_plane));
    for (int plane = 0; plane < planes_; ++plane) {
      const int64_t first = towers.begin + plane * towers_per_plane;
      draws_[plane].seed(point_.key, first);
      games_[plane].start(point_, first, first_towers(towers.end - first), rows_.of(plane));
    }
    for (int64_t row = 0; row < point_.rows; ++row) add_row(row);
  }

  HWY_INLINE void add_row(int64_t row) {
    const SideCounters counters(row);
    for (int plane = 0; plane < planes_; ++plane) {
      RowGames<rank_digits>& games = games_[plane];
      games.add_row(row, draws_[plane].next_sides(point_, counters, row, games.playing()));
    }
  }

  HWY_INLINE void move(RowGames<rank_digits>& games) {
    const Plane ended = games.move(point_, turn_, lowest_);
    if (turn_ < earliest_ending()) return;
    record_endings(ended, turn_, games.first_tower(), first_of_turns_, lengths_);
  }

  template <int tallied_planes>
  HWY_INLINE void play_turn() {
    lowest_ = tally_turn<tallied_planes>(rows_, lowest_, tally_.after(turn_));
    const PickCounters counters(turn_);
    for (int plane = 0; plane < planes_; ++plane) {
      draws_[plane].next_picks(counters, leading_[plane]);
    }
    // A pick ends in a long chain of dependent steps, which the next plane's pick can overlap.
    for (int plane = 0; plane < planes_; ++plane)
      games_[plane].pick(point_, turn_, leading_[plane]);
    for (int plane = 0; plane < planes_; ++plane) move(games_[plane]);
    if (turn_ % 3 == 2) add_row(top());
  }

  HWY_INLINE bool is_under_way() const {
    Plane playing = hn::Zero(groups);
    for (int plane = 0; plane < planes_; ++plane) playing = playing | games_[plane].playing();
    return !is_empty(playing);
  }

  const RandomPoint& point_;
  BatchRows& rows_;
  int64_t first_of_turns_;
  LengthTally lengths_;
  RowTally& tally_;

  int planes_ = 0;
  int64_t turn_ = 0;
  int64_t lowest_ = 0;  // the rows below it are spent in every tower
  PlaneDraws draws_[planes_per_batch];
  LeadingBits leading_[planes_per_batch];
  RowGames<rank_digits> games_[planes_per_batch];
};

template <int rank_digits>
void play_batches(const RandomPoint& point, Range towers, LengthTally lengths, RowTally& tally) {
  BatchRows rows(point.rows);
  for (int64_t first = towers.begin; first < towers.end; first += towers_per_batch) {
    Batch<rank_digits>(point, rows, towers.begin, lengths, tally)
        .play({first, std::min(first + towers_per_batch, towers.end)});
  }
}

}  // namespace

void tally_ordered_rows(const RandomPoint& point, Range towers, LengthTally lengths,
                        RowTally& tally) {
  // The digits must hold the number of rows of one kind, which is up to 3R/2.
  static_assert(3 * most_ordered_rows / 2 < 1 << 7);
  const auto play = 3 * point.rows / 2 < 1 << 5 ? play_batches<5> : play_batches<7>;
  play(point, towers, lengths, tally);
}

}  // namespace parlour::jenga::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace parlour::jenga {
HWY_EXPORT(tally_ordered_rows);

void tally_ordered_rows(const RandomPoint& point, Range towers, LengthTally lengths,
                        RowTally& rows) {
  HWY_DYNAMIC_DISPATCH(tally_ordered_rows)(point, towers, lengths, rows);
}

}  // namespace parlour::jenga
#endif
