// Whole games of tall towers, for the row densities.
//
// A pass over every row at every turn (row_kernel.cpp) would be too dear, so each tower keeps a
// list of its half rows and one of its full rows, and a move takes constant time. Vector lanes work
// out the picks and the lists' ends, which leaves the scalar loops only entries to move.
//
// A batch of towers plays turn by turn. Its moves then change one small array of counts, and the
// tally, which can be far larger than any cache, is passed over once and in order.
#include <vector>

#include "games/jenga/random/tallies.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "games/jenga/random/list_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "games/jenga/random/row_picker-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace parlour::jenga::HWY_NAMESPACE {
namespace {

constexpr int64_t towers_per_batch = 1024;
constexpr int planes_per_batch = towers_per_batch / towers_per_plane;

// An entry of a list is four times a row's number, plus the move that the row has next.
enum Move : uint8_t { no_move, second_side, centre, first_side };
static_assert(4 * (3 * most_rows_for_row_tally + 1) < 1 << 15);

// What each move adds to a cell of a RowTally.
constexpr uint64_t one_half = uint64_t{1} << RowTally::half_shift;
constexpr uint64_t cell_changes[] = {0, -one_half, -uint64_t{1}, one_half - 1};

// A tower's half rows begin at index 0 of its lists, and its full rows here. So a pick's code is
// the index of its entry.
constexpr int64_t first_full(int64_t starting_rows) { return 3 * starting_rows / 2 + 2; }
constexpr int64_t entries_per_tower(int64_t starting_rows) {
  return first_full(starting_rows) + starting_rows + 2;
}

// A number for each tower of a plane, in the order of the picker's steps.
struct alignas(sizeof(Shorts)) TowerShorts {
  uint16_t values[towers_per_plane];

  HWY_INLINE Shorts load(int step) const {
    return hn::Load(shorts, values + step * hn::MaxLanes(shorts));
  }
  HWY_INLINE void store(int step, Shorts lanes) {
    hn::Store(lanes, shorts, values + step * hn::MaxLanes(shorts));
  }
};

// A step's part of a plane, and the reverse.
HWY_INLINE ShortMask mask_of(Plane plane, int step) {
  return hn::TestBit(hn::BitCast(shorts, plane), each(1 << step));
}
HWY_INLINE Plane plane_of(ShortMask mask, int step) {
  return hn::BitCast(groups, hn::IfThenElseZero(mask, each(1 << step)));
}

// The games of one plane of a batch. `counts` has a cell of a RowTally for each row.
class Games {
 public:
  HWY_INLINE void start(const RandomPoint& point, Range towers, uint16_t* lists, uint64_t* counts) {
    first_tower_ = towers.begin;
    lists_ = lists;
    std::ranges::fill(half_ends_.values, 0);
    std::ranges::fill(full_ends_.values, static_cast<uint16_t>(first_full(point.rows)));
    playing_.store(first_towers(towers.size()));
    new_halves_.store(hn::Zero(groups));
    picker_.start(point, towers);
    sides_.seed(point.key, group_sides, towers);
    for (int64_t row = 0; row < point.rows; ++row) add_row(point, row, counts);
  }

  HWY_INLINE bool are_over() const { return is_empty(playing_.load()); }

  // Returns the towers that have just found no move to make.
  HWY_NOINLINE Plane play_turn(const RandomPoint& point, int64_t turn, uint64_t* counts) {
    const Plane were_playing = playing_.load();
    TowerShorts picked, lasts, entries, fillers;
    pick(point, turn, picked, lasts);

    // All reads come first, so that their cache misses overlap.
    const int64_t stride = entries_per_tower(point.rows);
    for (int64_t i = 0; i < towers_per_plane; ++i) {
      entries.values[i] = lists_[i * stride + picked.values[i]];
      fillers.values[i] = lists_[i * stride + lasts.values[i]];
    }
    // Every row is written past the end of the half list, which then grows only if it should.
    for (int64_t i = 0; i < towers_per_plane; ++i) {
      uint16_t* const lists = lists_ + i * stride;
      const unsigned index = picked.values[i];
      const unsigned half_end = half_ends_.values[i];
      const unsigned entry = entries.values[i];
      lists[index] = fillers.values[i];
      lists[half_end] = static_cast<uint16_t>(entry - first_side + second_side);
    }
    keep_new_halves(entries);
    for (const unsigned entry : entries.values) counts[entry / 4] += cell_changes[entry % 4];

    if (turn % 3 == 2) add_row(point, point.rows + turn / 3, counts);
    return were_playing ^ playing_.load();
  }

 private:
  // Shortens each picked list. `lasts` gets the index of the entry that must fill the gap.
  HWY_INLINE void pick(const RandomPoint& point, int64_t turn, TowerShorts& picked,
                       TowerShorts& lasts) {
    const auto start = static_cast<int>(first_full(point.rows));
    Shorts codes[steps_per_turn];
    picker_.pick(point, turn, start, new_halves_, codes);
    Plane playing = hn::Zero(groups);
    for (int step = 0; step < steps_per_turn; ++step) {
      const Shorts half_end = half_ends_.load(step);
      const Shorts full_end = full_ends_.load(step);
      const ShortMask moves = is_less(each(start), hn::Add(half_end, full_end));
      const ShortMask is_half = is_less(codes[step], each(start));
      const Shorts last =
          hn::Add(hn::IfThenElse(is_half, half_end, full_end), hn::VecFromMask(shorts, moves));
      picked.store(step, codes[step]);
      lasts.store(step, last);
      half_ends_.store(step, hn::IfThenElse(is_half, last, half_end));
      full_ends_.store(step, hn::IfThenElse(is_half, full_end, last));
      playing = playing | plane_of(moves, step);
    }
    playing_.store(playing);
  }

  // Also sets the entries of finished towers to no_move.
  HWY_INLINE void keep_new_halves(TowerShorts& entries) {
    Plane new_halves = hn::Zero(groups);
    for (int step = 0; step < steps_per_turn; ++step) {
      const Shorts entry = hn::IfThenElseZero(mask_of(playing_.load(), step), entries.load(step));
      const ShortMask is_new = hn::Eq(hn::And(entry, each(3)), each(first_side));
      entries.store(step, entry);
      half_ends_.store(step, hn::Sub(half_ends_.load(step), hn::VecFromMask(shorts, is_new)));
      new_halves = new_halves | plane_of(is_new, step);
    }
    new_halves_.store(new_halves);
  }

  HWY_NOINLINE void add_row(const RandomPoint& point, int64_t row, uint64_t* counts) {
    const Plane sides = draw_sides(point, sides_, first_tower_, row, playing_.load());
    const TowerShorts ends = full_ends_;
    TowerShorts entries;
    for (int step = 0; step < steps_per_turn; ++step) {
      entries.store(step, hn::IfThenElse(mask_of(sides, step), each(4 * row + first_side),
                                         each(4 * row + centre)));
      const ShortMask grows = mask_of(playing_.load(), step);
      full_ends_.store(step, hn::Sub(ends.load(step), hn::VecFromMask(shorts, grows)));
    }
    const int64_t stride = entries_per_tower(point.rows);
    for (int64_t i = 0; i < towers_per_plane; ++i) {
      lists_[i * stride + ends.values[i]] = entries.values[i];
    }
    for (const uint64_t word : playing_.words) counts[row] += hwy::PopCount(word);
  }

  RowPicker picker_;
  Generators sides_;
  PlaneWords playing_;
  PlaneWords new_halves_;
  TowerShorts half_ends_;
  TowerShorts full_ends_;
  uint16_t* lists_;
  int64_t first_tower_;
};

// Every game ends with all its rows spent, so a batch leaves `counts` at 0 for the next.
void play_batch(const RandomPoint& point, Range towers, int64_t offset, uint16_t* lists,
                uint64_t* counts, LengthTally lengths, RowTally& tally) {
  Games games[planes_per_batch];
  int planes = 0;
  for (; planes < planes_per_batch && planes * towers_per_plane < towers.size(); ++planes) {
    const int64_t first = planes * towers_per_plane;
    games[planes].start(point, {towers.begin + first, towers.end},
                        lists + first * entries_per_tower(point.rows), counts);
  }
  for (int64_t turn = 0, planes_playing = planes; planes_playing > 0; ++turn) {
    const std::span<uint64_t> cells = tally.after(turn);
    for (size_t row = 0; row < cells.size(); ++row) cells[row] += counts[row];
    planes_playing = 0;
    for (int plane = 0; plane < planes; ++plane) {
      if (games[plane].are_over()) continue;
      const Plane ended = games[plane].play_turn(point, turn, counts);
      record_endings(ended, turn, offset + plane * towers_per_plane, lengths);
      planes_playing += games[plane].are_over() ? 0 : 1;
    }
  }
}

}  // namespace

void tally_unordered_rows(const RandomPoint& point, Range towers, LengthTally lengths,
                          RowTally& tally) {
  const int64_t planes = divide_up(std::min(towers.size(), towers_per_batch), towers_per_plane);
  std::vector<uint16_t> lists(planes * towers_per_plane * entries_per_tower(point.rows));
  std::vector<uint64_t> counts(3 * point.rows + 1);
  for (int64_t first = towers.begin; first < towers.end; first += towers_per_batch) {
    play_batch(point, {first, towers.end}, first - towers.begin, lists.data(), counts.data(),
               lengths, tally);
  }
}

}  // namespace parlour::jenga::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace parlour::jenga {
HWY_EXPORT(tally_unordered_rows);

void tally_unordered_rows(const RandomPoint& point, Range towers, LengthTally lengths,
                          RowTally& rows) {
  HWY_DYNAMIC_DISPATCH(tally_unordered_rows)(point, towers, lengths, rows);
}

}  // namespace parlour::jenga
#endif
