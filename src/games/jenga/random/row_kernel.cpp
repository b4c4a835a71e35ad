// Whole games, one bit a tower, for the row densities of towers that keep their rows in order.
//
// A row is two planes. All towers are on the same turn, so its tally is a count of set bits.
//
// A pick is a kind of row and a rank k among the rows of that kind. To find
// that row in every tower at once, k is held as a binary counter with a plane for each digit, and
// each row of the kind subtracts 1 from it. The row at which it borrows past its top digit is the
// one. Two rows can borrow only once from digit 1, and four only once from digit 2, so rows are
// taken four at a time and the higher digits are touched once for all four.
#include <vector>

#include "games/jenga/random/tallies.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "games/jenga/random/row_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "games/jenga/random/logic-inl.hpp"
#include "games/jenga/random/plane_picker-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace parlour::jenga::HWY_NAMESPACE {
namespace {

// Planes that play side by side, so that their tallies are summed together. More would crowd the
// first-level cache.
constexpr int planes_per_batch = std::max<int>(8, 2048 / towers_per_plane);
constexpr int64_t towers_per_batch = planes_per_batch * towers_per_plane;

// `last` says that the next block to go is the row's last: it is half, or will lose its centre. So
// a move always clears `full` and flips `last`, and a spent row has neither.
struct Row {
  PlaneWords full;
  PlaneWords last;
};

// The rows of each plane of a batch. A plane's are together, in the order in which a turn reads
// them.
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

struct OfWantedKind {
  template <class Bits>
  static constexpr HWY_INLINE Bits of(Bits full, Bits last, Bits wants_half) {
    return full ^ (wants_half & (full | last));
  }
};

// Those of the borrows `found` that `first` caused.
struct ByFirst {
  template <class Bits>
  static constexpr HWY_INLINE Bits of(Bits digit, Bits first, Bits found) {
    return without(first, digit) & found;
  }
};

// Subtracts two planes from one digit of a counter, and remembers which of them borrowed.
class Subtraction {
 public:
  HWY_INLINE Subtraction(Plane& digit, Plane first, Plane second)
      : before_(digit), first_(first), borrows_(logic<Borrow>(digit, first, second)) {
    digit = logic<Parity>(digit, first, second);
  }

  HWY_INLINE Plane borrows() const { return borrows_; }
  HWY_INLINE Plane by_first(Plane found) const { return logic<ByFirst>(before_, first_, found); }
  HWY_INLINE Plane by_second(Plane found) const { return found ^ by_first(found); }

 private:
  Plane before_, first_, borrows_;
};

// Adds the rows from `lowest` up to the cells, and returns the lowest that any tower can still
// play.
HWY_NOINLINE int64_t tally_turn(BatchRows& rows, int64_t lowest, std::span<uint64_t> cells) {
  const Row* planes[planes_per_batch];
  for (int plane = 0; plane < planes_per_batch; ++plane) planes[plane] = rows.of(plane);
  PlaneWords counts[3 * most_ordered_rows + 1];
  for (int64_t row = lowest; row < std::ssize(cells); ++row) {
    Plane full[planes_per_batch], half[planes_per_batch];
#pragma GCC unroll 16
    for (int plane = 0; plane < planes_per_batch; ++plane) {
      full[plane] = planes[plane][row].full.load();
      half[plane] = without(planes[plane][row].last.load(), full[plane]);
    }
    counts[row].store(count_in_lanes<planes_per_batch>(full) |
                      hn::ShiftLeft<RowTally::half_shift>(count_in_lanes<planes_per_batch>(half)));
  }
  // Summing across lanes in the loop above would hold up the next row.
  for (int64_t row = lowest; row < std::ssize(cells); ++row) {
    for (const uint64_t word : counts[row].words) cells[row] += word;
  }
  while (lowest < std::ssize(cells) && is_empty(counts[lowest].load())) ++lowest;
  return lowest;
}

// The games of one plane of a batch.
template <int rank_digits>
class Games {
 public:
  HWY_INLINE void start(const RandomPoint& point, Range towers, Row* rows) {
    first_tower_ = towers.begin;
    playing_ = first_towers(towers.size());
    new_halves_.store(hn::Zero(groups));
    picks_in_planes_ = PlanePicker<rank_digits>::suits(point);
    if (picks_in_planes_) {
      plane_picker_.start(point, towers);
    } else {
      picker_.start(point, towers);
    }
    sides_.seed(point.key, group_sides, towers);
    for (int64_t row = 0; row < point.rows; ++row) add_row(point, rows, row);
  }

  HWY_INLINE bool are_over() const { return is_empty(playing_); }

  // Returns the towers that have just found no move to make.
  HWY_NOINLINE Plane play_turn(const RandomPoint& point, int64_t turn, Row* rows, int64_t lowest) {
    Plane rank[rank_digits];
    const Plane wants_half =
        picks_in_planes_ ? plane_picker_.pick(point, turn, rank) : pick_in_lanes(point, turn, rank);
    const int64_t top = point.rows + turn / 3;
    const Plane were_playing = playing_;
    take_blocks(rank, wants_half, rows + lowest, rows + top);
    if (picks_in_planes_) plane_picker_.finish_turn(turn, playing_, wants_half, new_halves_.load());
    if (turn % 3 == 2) add_row(point, rows, top);
    return hn::Xor(were_playing, playing_);
  }

 private:
  HWY_NOINLINE void add_row(const RandomPoint& point, Row* rows, int64_t row) {
    rows[row].full.store(playing_);
    Generators sides = sides_;
    rows[row].last.store(playing_ ^ draw_sides(point, sides, first_tower_, row, playing_));
    sides_ = sides;
  }

  // The same as PlanePicker::pick.
  HWY_INLINE Plane pick_in_lanes(const RandomPoint& point, int64_t turn, Plane* rank) {
    Shorts codes[steps_per_turn];
    picker_.pick(point, turn, 1 << rank_digits, new_halves_, codes);
    Plane digits[8];
    digit_planes(codes, digits);
    for (int digit = 0; digit < rank_digits; ++digit) rank[digit] = digits[digit];
    return hn::Not(digits[rank_digits]);
  }

  // Reads up to three rows past `end`, which are empty.
  HWY_INLINE void take_blocks(Plane* rank, Plane wants_half, Row* begin, const Row* end) {
    Plane moved = hn::Zero(groups);
    Plane new_halves = hn::Zero(groups);
    for (Row* four = begin; four < end; four += 4) {
      const Subtraction lower(rank[0], candidates(four[0], wants_half),
                              candidates(four[1], wants_half));
      const Subtraction upper(rank[0], candidates(four[2], wants_half),
                              candidates(four[3], wants_half));
      const Subtraction pairs(rank[1], lower.borrows(), upper.borrows());
      Plane found = pairs.borrows();
#pragma GCC unroll 8
      for (int digit = 2; digit < rank_digits; ++digit) {
        rank[digit] = rank[digit] ^ found;
        found = found & rank[digit];
      }
      moved = moved | found;
      take(four[0], lower.by_first(pairs.by_first(found)), new_halves);
      take(four[1], lower.by_second(pairs.by_first(found)), new_halves);
      take(four[2], upper.by_first(pairs.by_second(found)), new_halves);
      take(four[3], upper.by_second(pairs.by_second(found)), new_halves);
    }
    playing_ = moved;
    new_halves_.store(new_halves);
  }

  static HWY_INLINE Plane candidates(const Row& row, Plane wants_half) {
    return logic<OfWantedKind>(row.full.load(), row.last.load(), wants_half);
  }

  static HWY_INLINE void take(Row& row, Plane picked, Plane& new_halves) {
    const Plane last = row.last.load() ^ picked;
    row.last.store(last);
    row.full.store(without(row.full.load(), picked));
    new_halves = hn::OrAnd(new_halves, picked, last);
  }

  RowPicker picker_;
  PlanePicker<rank_digits> plane_picker_;
  Generators sides_;
  Plane playing_;
  PlaneWords new_halves_;
  int64_t first_tower_;
  bool picks_in_planes_;
};

// Every game ends with all its rows spent, so a batch leaves `rows` empty for the next.
template <int rank_digits>
void play_batch(const RandomPoint& point, Range towers, int64_t offset, BatchRows& rows,
                LengthTally lengths, RowTally& tally) {
  Games<rank_digits> games[planes_per_batch];
  int planes = 0;
  for (; planes < planes_per_batch && planes * towers_per_plane < towers.size(); ++planes) {
    games[planes].start(point, {towers.begin + planes * towers_per_plane, towers.end},
                        rows.of(planes));
  }
  int64_t lowest = 0;
  for (int64_t turn = 0, planes_playing = planes; planes_playing > 0; ++turn) {
    lowest = tally_turn(rows, lowest, tally.after(turn));
    for (int plane = 0; plane < planes; ++plane) {
      if (games[plane].are_over()) continue;
      const Plane ended = games[plane].play_turn(point, turn, rows.of(plane), lowest);
      if (is_empty(ended)) continue;
      record_endings(ended, turn, offset + plane * towers_per_plane, lengths);
      if (games[plane].are_over()) --planes_playing;
    }
  }
}

}  // namespace

void tally_ordered_rows(const RandomPoint& point, Range towers, LengthTally lengths,
                        RowTally& tally) {
  // The digits must hold the number of rows of one kind, which is up to 3R/2.
  static_assert(3 * most_ordered_rows / 2 < 1 << 7);
  const auto play = 3 * point.rows / 2 < 1 << 5 ? play_batch<5> : play_batch<7>;
  BatchRows rows(point.rows);
  for (int64_t first = towers.begin; first < towers.end; first += towers_per_batch) {
    play(point, {first, towers.end}, first - towers.begin, rows, lengths, tally);
  }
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
