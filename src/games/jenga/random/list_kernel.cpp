// Whole games of tall towers, for the row densities.
//
// A pass over every row at every turn (row_kernel.cpp) would be too dear, so each tower keeps a
// list of its half rows and one of its full rows, and a move takes constant time. Vector lanes work
// out the picks and the lists' ends, which leaves the scalar loops only entries to move.
//
// The towers of a plane play many turns in a row, while their lists stay in the cache, and log
// their moves. The logs of a batch of planes are then read turn by turn. They change one small
// array of counts, and the tally, which can be far larger than any cache, is passed over once and
// in order.
#include <algorithm>
#include <array>
#include <span>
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

constexpr int64_t towers_per_batch = 2048;
constexpr int planes_per_batch = towers_per_batch / towers_per_plane;
constexpr int turns_in_log = 48;

// A move is numbered by its kind and then its row. An entry of a list is the row's first move.
enum MoveKind : uint8_t { no_move, second_side, centre, first_side, move_kinds };
constexpr int64_t move_number(int64_t starting_rows, MoveKind kind, int64_t row) {
  return kind * (3 * starting_rows + 1) + row;
}
static_assert(move_number(most_rows_for_row_tally, move_kinds, 0) < 1 << 15);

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

// The towers of a step have their entries side by side. Their lists are of much the same length, so
// the ends share a few cache lines.
constexpr int towers_per_step = hn::MaxLanes(shorts);

// Where the entries with that index begin, in units of four entries. That fits 16 bits, and a
// scalar load can scale it for free.
HWY_INLINE Shorts place_of(Shorts index) { return hn::Mul(index, each(towers_per_step / 4)); }
static_assert(entries_per_tower(most_rows_for_row_tally) * towers_per_step / 4 < 1 << 16);

// Calls visit(i, entry_at) for each tower of a plane. entry_at(places) is the entry at
// places.values[i].
template <class Visit>
HWY_INLINE void for_each_tower(uint16_t* lists, int64_t starting_rows, Visit visit) {
  for (int64_t first = 0; first < towers_per_plane; first += towers_per_step) {
    uint16_t* const of_step = lists + first * entries_per_tower(starting_rows);
#pragma GCC unroll 32
    for (int lane = 0; lane < towers_per_step; ++lane) {
      visit(first + lane, [&](const TowerShorts& places) -> uint16_t& {
        return of_step[4 * size_t{places.values[first + lane]} + lane];
      });
    }
  }
}

// What a plane did in a turn.
struct LoggedTurn {
  TowerShorts moves;
  int64_t new_rows;
};

// A step's part of a plane, and the reverse.
HWY_INLINE ShortMask mask_of(Plane plane, int step) {
  return hn::TestBit(hn::BitCast(shorts, plane), each(1 << step));
}
HWY_INLINE Plane plane_of(ShortMask mask, int step) {
  return hn::BitCast(groups, hn::IfThenElseZero(mask, each(1 << step)));
}

// The games of one plane of a batch.
class Games {
 public:
  HWY_INLINE void start(const RandomPoint& point, Range towers, uint16_t* lists) {
    first_tower_ = towers.begin;
    lists_ = lists;
    std::ranges::fill(half_ends_.values, 0);
    playing_.store(first_towers(towers.size()));
    for (int step = 0; step < steps_per_turn; ++step) {
      const Shorts rows = hn::IfThenElseZero(mask_of(playing_.load(), step), each(point.rows));
      full_ends_.store(step, hn::Add(each(first_full(point.rows)), rows));
    }
    new_halves_.store(hn::Zero(groups));
    picker_.start(point, towers);
    sides_.seed(point.key, group_sides, towers);
    for (int64_t row = 0; row < point.rows; ++row) {
      const TowerShorts entries = draw_entries(point, row);
      for (int step = 0; step < steps_per_turn; ++step) {
        const int64_t index = step * entries_per_tower(point.rows) + first_full(point.rows) + row;
        hn::StoreU(entries.load(step), shorts, lists + index * towers_per_step);
      }
    }
  }

  HWY_INLINE bool are_over() const { return is_empty(playing_.load()); }

  // Returns the towers that have just found no move to make.
  HWY_NOINLINE Plane play_turn(const RandomPoint& point, int64_t turn, LoggedTurn& log) {
    const Plane were_playing = playing_.load();
    Picks picks;
    pick(point, turn, picks);
    for_each_tower(lists_, point.rows, [&](int64_t tower, auto entry_at) {
      uint16_t& picked = entry_at(picks.picked);
      const uint16_t entry = picked;
      picked = entry_at(picks.last);
      // Every row is written past the end of the half list, which then grows only if it should.
      entry_at(picks.half_end) = entry;
      log.moves.values[tower] = entry;
    });
    keep_new_halves(point, picks.took_half, log.moves);
    log.new_rows = turn % 3 == 2 ? add_row(point, point.rows + turn / 3) : 0;
    return were_playing ^ playing_.load();
  }

 private:
  // The places in the lists that a turn touches.
  struct Picks {
    TowerShorts picked;
    TowerShorts last;  // the entry that must fill the gap
    TowerShorts half_end;
    Plane took_half;
  };

  // Also shortens each picked list.
  HWY_INLINE void pick(const RandomPoint& point, int64_t turn, Picks& picks) {
    const auto start = static_cast<int>(first_full(point.rows));
    Shorts codes[steps_per_turn];
    picker_.pick(point, turn, start, new_halves_, codes);
    Plane playing = hn::Zero(groups);
    Plane took_half = hn::Zero(groups);
#pragma GCC unroll 16
    for (int step = 0; step < steps_per_turn; ++step) {
      const Shorts half_end = half_ends_.load(step);
      const Shorts full_end = full_ends_.load(step);
      const ShortMask moves = is_less(each(start), hn::Add(half_end, full_end));
      const ShortMask is_half = is_less(codes[step], each(start));
      const Shorts last =
          hn::Add(hn::IfThenElse(is_half, half_end, full_end), hn::VecFromMask(shorts, moves));
      picks.picked.store(step, place_of(codes[step]));
      picks.last.store(step, place_of(last));
      picks.half_end.store(step, place_of(half_end));
      half_ends_.store(step, hn::IfThenElse(is_half, last, half_end));
      full_ends_.store(step, hn::IfThenElse(is_half, full_end, last));
      playing = playing | plane_of(moves, step);
      took_half = took_half | plane_of(is_half, step);
    }
    picks.took_half = took_half;
    playing_.store(playing);
  }

  // Also turns the picked entries into moves. Finished towers make no_move in many rows, so that
  // counting them does not queue on one counter.
  HWY_INLINE void keep_new_halves(const RandomPoint& point, Plane took_half, TowerShorts& moves) {
    const Shorts first_sides = each(move_number(point.rows, first_side, 0));
    const Shorts to_second_side =
        hn::Sub(each(move_number(point.rows, second_side, 0)), first_sides);
    Plane new_halves = hn::Zero(groups);
#pragma GCC unroll 16
    for (int step = 0; step < steps_per_turn; ++step) {
      Shorts move =
          hn::Add(moves.load(step), hn::IfThenElseZero(mask_of(took_half, step), to_second_side));
      move = hn::IfThenElse(mask_of(playing_.load(), step), move, hn::Iota(shorts, 0));
      const ShortMask is_new = hn::Not(is_less(move, first_sides));
      moves.store(step, move);
      half_ends_.store(step, hn::Sub(half_ends_.load(step), hn::VecFromMask(shorts, is_new)));
      new_halves = new_halves | plane_of(is_new, step);
    }
    new_halves_.store(new_halves);
  }

  // Each tower's entry for its next new row.
  HWY_INLINE TowerShorts draw_entries(const RandomPoint& point, int64_t row) {
    const Plane sides = draw_sides(point, sides_, first_tower_, row, playing_.load());
    const Shorts if_side = each(move_number(point.rows, first_side, row));
    const Shorts if_centre = each(move_number(point.rows, centre, row));
    TowerShorts entries;
#pragma GCC unroll 16
    for (int step = 0; step < steps_per_turn; ++step) {
      entries.store(step, hn::IfThenElse(mask_of(sides, step), if_side, if_centre));
    }
    return entries;
  }

  // Returns the number of towers that get the row.
  HWY_NOINLINE int64_t add_row(const RandomPoint& point, int64_t row) {
    const TowerShorts entries = draw_entries(point, row);
    TowerShorts ends;
#pragma GCC unroll 16
    for (int step = 0; step < steps_per_turn; ++step) {
      const ShortMask grows = mask_of(playing_.load(), step);
      ends.store(step, place_of(full_ends_.load(step)));
      full_ends_.store(step, hn::Sub(full_ends_.load(step), hn::VecFromMask(shorts, grows)));
    }
    for_each_tower(lists_, point.rows,
                   [&](int64_t tower, auto entry_at) { entry_at(ends) = entries.values[tower]; });
    int64_t count = 0;
    for (const uint64_t word : playing_.words) count += static_cast<int64_t>(hwy::PopCount(word));
    return count;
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

// How many towers of a batch have got each row, and how many have made each move in it.
class MoveCounts {
 public:
  MoveCounts(int64_t starting_rows, int64_t towers)
      : starting_rows_(starting_rows),
        added_(3 * starting_rows + 1),
        moves_(move_number(starting_rows, move_kinds, 0)) {
    std::fill_n(added_.begin(), starting_rows, towers);
  }

  HWY_INLINE void count(const LoggedTurn& log, int64_t new_row) {
    uint32_t* const moves = moves_.data();
#pragma GCC unroll 16
    for (const uint16_t move : log.moves.values) ++moves[move];
    added_[new_row] += static_cast<uint32_t>(log.new_rows);
  }

  HWY_INLINE void add_to(std::span<uint64_t> cells) {
    const auto made = [&](MoveKind kind) { return &moves_[move_number(starting_rows_, kind, 0)]; };
    const uint32_t* const added = added_.data();
    const uint32_t* const centres = made(centre);
    const uint32_t* const first_sides = made(first_side);
    const uint32_t* const second_sides = made(second_side);
    const auto cell_of = [&](size_t row) {
      const uint32_t full = added[row] - centres[row] - first_sides[row];
      const uint32_t half = first_sides[row] - second_sides[row];
      return uint64_t{half} << RowTally::half_shift | full;
    };
    while (lowest_ < cells.size() && cell_of(lowest_) == 0) ++lowest_;
    for (size_t row = lowest_; row < cells.size(); ++row) cells[row] += cell_of(row);
  }

 private:
  int64_t starting_rows_;
  std::vector<uint32_t> added_;
  std::vector<uint32_t> moves_;  // by their numbers
  size_t lowest_ = 0;            // the rows below it are spent in every tower
};

// `logs` has turns_in_log turns for each plane.
void play_batch(const RandomPoint& point, Range towers, int64_t offset, uint16_t* lists,
                LoggedTurn* logs, LengthTally lengths, RowTally& tally) {
  Games games[planes_per_batch];
  const int64_t planes = divide_up(towers.size(), towers_per_plane);
  for (int64_t plane = 0; plane < planes; ++plane) {
    games[plane].start(point, {towers.begin + plane * towers_per_plane, towers.end},
                       lists + plane * towers_per_plane * entries_per_tower(point.rows));
  }
  MoveCounts counts(point.rows, towers.size());
  for (int64_t first_turn = 0;; first_turn += turns_in_log) {
    std::array<int, planes_per_batch> logged{};
    for (int64_t plane = 0; plane < planes; ++plane) {
      for (int& done = logged[plane]; done < turns_in_log && !games[plane].are_over(); ++done) {
        const int64_t turn = first_turn + done;
        const Plane ended = games[plane].play_turn(point, turn, logs[plane * turns_in_log + done]);
        record_endings(ended, turn, offset + plane * towers_per_plane, lengths);
      }
    }
    const int turns = std::ranges::max(logged);
    for (int done = 0; done < turns; ++done) {
      const int64_t turn = first_turn + done;
      counts.add_to(tally.after(turn));
      for (int64_t plane = 0; plane < planes; ++plane) {
        if (done >= logged[plane]) continue;
        counts.count(logs[plane * turns_in_log + done], point.rows + turn / 3);
      }
    }
    if (turns < turns_in_log) return;
  }
}

}  // namespace

void tally_unordered_rows(const RandomPoint& point, Range towers, LengthTally lengths,
                          RowTally& tally) {
  const int64_t planes = divide_up(std::min(towers.size(), towers_per_batch), towers_per_plane);
  std::vector<uint16_t> lists(planes * towers_per_plane * entries_per_tower(point.rows));
  std::vector<LoggedTurn> logs(planes * turns_in_log);
  for (int64_t first = towers.begin; first < towers.end; first += towers_per_batch) {
    play_batch(point, {first, std::min(first + towers_per_batch, towers.end)}, first - towers.begin,
               lists.data(), logs.data(), lengths, tally);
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
