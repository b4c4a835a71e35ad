// Whole games of tall towers, for the row densities.
//
// A pass over every row at every turn (row_kernel.cpp) would be too dear, so each tower keeps a
// list of its half rows and one of its full rows, and a move takes constant time. Vector lanes work
// out the picks and the lists' ends, which leaves the scalar loops only entries to move.
//
// A plane draws the numbers for many turns ahead. A squad of its towers, whose lists fit the
// first-level cache, then plays all those turns and logs its moves. The logs of a batch of planes
// are read turn by turn. They change one small array of counts, and the tally, which can be far
// larger than any cache, is passed over once and in order.
#include <algorithm>
#include <array>
#include <memory>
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
constexpr int turns_ahead = 48;
// Enough that the processor can move one step's entries while it makes another's picks.
constexpr int towers_per_squad = 64;
constexpr int steps_per_squad = towers_per_squad / towers_per_step;
constexpr int squads_per_plane = towers_per_plane / towers_per_squad;

// A move is numbered by its kind and then its row.
enum MoveKind : uint8_t { no_move, second_side, centre, first_side, move_kinds };
constexpr int64_t move_number(int64_t starting_rows, MoveKind kind, int64_t row) {
  return kind * (3 * starting_rows + 1) + row;
}
static_assert(move_number(most_rows_for_row_tally, move_kinds, 0) < 1 << 15);

// An entry of a list is the row's first move. It would fit 16 bits, but scattered stores of 16 bits
// take twice as long on Zen 3.
using Entry = uint32_t;

// A tower's half rows begin at index 0 of its lists, and its full rows here. So a pick's code is
// the index of its entry.
constexpr int64_t first_full(int64_t starting_rows) { return 3 * starting_rows / 2 + 2; }
constexpr int64_t entries_per_tower(int64_t starting_rows) {
  return first_full(starting_rows) + starting_rows + 2;
}

// The entries that a step's towers have at one index. Their lists are of much the same length, so
// the ends share a few cache lines.
struct alignas(2 * sizeof(Shorts)) StepEntries {
  Entry entries[towers_per_step];

  // The even lanes come first, so that widening moves no value out of its 32 bits.
  static constexpr int position_of(int lane) { return lane % 2 * (towers_per_step / 2) + lane / 2; }

  HWY_INLINE void store(Shorts lanes) {
    const auto both = hn::BitCast(short_pairs, lanes);
    hn::Store(hn::And(both, hn::Set(short_pairs, 0xFFFF)), short_pairs, entries);
    hn::Store(hn::ShiftRight<16>(both), short_pairs, entries + position_of(1));
  }
  HWY_INLINE Shorts load() const {
    const auto odd = hn::Load(short_pairs, entries + position_of(1));
    return hn::BitCast(shorts, hn::Or(hn::Load(short_pairs, entries), hn::ShiftLeft<16>(odd)));
  }
};

// An index into the lists of each tower of a step.
class Places {
 public:
  HWY_INLINE void set(Shorts index) { scaled_.store(hn::Mul(index, each(towers_per_step / 2))); }

  HWY_INLINE Entry& in(Entry* lists, int lane) const {
    return lists[2 * size_t{scaled_.values[lane]} + StepEntries::position_of(lane)];
  }

 private:
  // In units of two entries. That fits 16 bits, and a scalar load can scale it for free.
  StepShorts scaled_;
  static_assert(entries_per_tower(most_rows_for_row_tally) * towers_per_step / 2 < 1 << 16);
};

// A turn's moves replace the numbers that led to them.
using LoggedTurn = LeadingBits;

// The games of the towers of one step.
class StepGames {
 public:
  HWY_INLINE void start(const RandomPoint& point, Range towers, int step, StepEntries* lists) {
    first_tower_ = towers.begin;
    step_ = step;
    lists_ = lists;
    full_.store(hn::IfThenElseZero(mask_of(first_towers(towers.size()), step), each(point.rows)));
    half_.store(hn::Zero(shorts));
    turns_.store(hn::Zero(shorts));
  }

  HWY_INLINE void set_starting_row(const RandomPoint& point, int64_t row, Plane sides) {
    lists_[first_full(point.rows) + row].store(entries_of(point.rows, row, sides));
  }

  // Also shortens each picked list. A finished tower moves entries that mean nothing.
  template <class Picker>
  HWY_INLINE void pick(const Picker& picker, int64_t turn, Shorts leading) {
    const Shorts full = full_.load();
    const Shorts half = half_.load();
    const Pick pick = picker.pick({first_tower_}, step_, turn, leading, full, half);
    const Shorts end = hn::IfThenElse(pick.is_half, half, hn::Add(full, each(picker.full_start)));
    const Shorts minus_halves_taken = hn::VecFromMask(shorts, pick.is_half);
    picked_.set(pick.code);
    last_.set(hn::Sub(end, each(1)));
    half_end_.set(half);
    took_half_.store(minus_halves_taken);
    moved_.store(hn::VecFromMask(shorts, is_less(hn::Zero(shorts), hn::Or(full, half))));
    half_.store(hn::Add(half, minus_halves_taken));
    full_.store(hn::SaturatedSub(hn::Sub(full, minus_halves_taken), each(1)));
  }

  HWY_INLINE void move_entries() {
    Entry* const lists = lists_->entries;
#pragma GCC unroll 32
    for (int lane = 0; lane < towers_per_step; ++lane) {
      Entry& picked = picked_.in(lists, lane);
      const Entry entry = picked;
      picked = last_.in(lists, lane);
      // Every row is written past the end of the half list, which then grows only if it should.
      half_end_.in(lists, lane) = entry;
      taken_.entries[StepEntries::position_of(lane)] = entry;
    }
  }

  // Gives the moves. Finished towers make no_move in many rows, so that counting them does not
  // queue on one counter.
  HWY_INLINE Shorts finish_move(int64_t starting_rows) {
    const int64_t first_sides = move_number(starting_rows, first_side, 0);
    const Shorts to_second_side = each(move_number(starting_rows, second_side, 0) - first_sides);
    const Shorts move = hn::IfThenElse(
        hn::MaskFromVec(moved_.load()),
        hn::Add(taken_.load(), hn::And(took_half_.load(), to_second_side)), hn::Iota(shorts, 0));
    const ShortMask is_new_half = is_less(each(first_sides - 1), move);
    half_.store(hn::Sub(half_.load(), hn::VecFromMask(shorts, is_new_half)));
    turns_.store(hn::Sub(turns_.load(), moved_.load()));
    return move;
  }

  // Adding a row takes two calls, so that no scalar load follows close on a vector store.
  HWY_INLINE void prepare_row(int64_t starting_rows, int64_t row, Plane sides) {
    new_row_.store(entries_of(starting_rows, row, sides));
    full_end_.set(hn::Add(full_.load(), each(first_full(starting_rows))));
    full_.store(hn::Sub(full_.load(), moved_.load()));
  }
  HWY_INLINE void add_row() {
    Entry* const lists = lists_->entries;
#pragma GCC unroll 32
    for (int lane = 0; lane < towers_per_step; ++lane) {
      full_end_.in(lists, lane) = new_row_.values[lane];
    }
  }

  // Not 0 in the towers that have a move to make.
  HWY_INLINE Shorts rows_left() const { return hn::Or(full_.load(), half_.load()); }
  int turns(int lane) const { return turns_.values[lane]; }

 private:
  HWY_INLINE Shorts entries_of(int64_t starting_rows, int64_t row, Plane sides) const {
    return hn::IfThenElse(mask_of(sides, step_), each(move_number(starting_rows, first_side, row)),
                          each(move_number(starting_rows, centre, row)));
  }

  StepEntries taken_;
  StepShorts full_, half_, turns_;
  StepShorts moved_, took_half_;  // all ones or zero
  StepShorts new_row_;
  Places picked_, last_, half_end_, full_end_;
  StepEntries* lists_;
  int64_t first_tower_;  // of the plane
  int step_;
};

// Plays up to turns_ahead turns from `turn`, which is a multiple of 3. `sides` are those of the
// rows to come. Returns the turn at which it stopped.
template <class Picker>
HWY_NOINLINE int64_t play_squad(const Picker& picker, int64_t turn, const PlaneWords* sides,
                                int first_step, StepGames* steps, LoggedTurn* log) {
  const int64_t rows = picker.point.rows;
  const std::span squad(steps + first_step, steps_per_squad);
  for (const int64_t end = turn + turns_ahead; turn < end; ++turn) {
    StepShorts* const logged = &log[turn].steps[first_step];
    Shorts rows_left = hn::Zero(shorts);
    for (int step = 0; step < steps_per_squad; ++step) {
      rows_left = hn::Or(rows_left, squad[step].rows_left());
      squad[step].pick(picker, turn, logged[step].load());
    }
    if (is_empty(hn::BitCast(groups, rows_left))) break;
#pragma GCC unroll 1
    for (StepGames& step : squad) step.move_entries();
    if (turn % 3 == 2) {
      for (StepGames& step : squad) step.prepare_row(rows, rows + turn / 3, sides->load());
#pragma GCC unroll 1
      for (StepGames& step : squad) step.add_row();
      ++sides;
    }
    for (int step = 0; step < steps_per_squad; ++step) {
      logged[step].store(squad[step].finish_move(rows));
    }
  }
  return turn;
}

// How many towers of a batch have got each row, and how many have made each move in it.
class MoveCounts {
 public:
  MoveCounts(int64_t starting_rows, int64_t towers)
      : starting_rows_(starting_rows),
        added_(3 * starting_rows + 1),
        moves_(move_number(starting_rows, move_kinds, 0)) {
    std::fill_n(added_.begin(), starting_rows, towers);
  }

  HWY_INLINE void count(const StepShorts& step) {
    uint32_t* const moves = moves_.data();
#pragma GCC unroll 32
    for (const uint16_t move : step.values) ++moves[move];
  }
  void add_row(int64_t row, int64_t towers) { added_[row] = static_cast<uint32_t>(towers); }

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

// Logs the games of up to towers_per_batch towers, and then tallies them.
class Batch {
 public:
  Batch(const RandomPoint& point, int64_t most_towers)
      : point_(point),
        turns_in_log_(6 * point.rows + turns_ahead),
        lists_(steps_per_turn * entries_per_tower(point.rows)),
        log_(std::make_unique_for_overwrite<LoggedTurn[]>(divide_up(most_towers, towers_per_plane) *
                                                          turns_in_log_)) {}

  void play(Range towers, std::span<int32_t> turns) {
    squad_turns_.clear();
    endings_.assign(6 * point_.rows + 1, 0);
    towers_ = towers.size();
    for (int64_t first = 0; first < towers_; first += towers_per_plane) {
      StepGames steps[steps_per_turn];
      play_plane({towers.begin + first, towers.end}, steps, log_of(first / towers_per_plane));
      for (int tower = 0; tower < std::min(towers_per_plane, towers_ - first); ++tower) {
        const int length = steps[tower % steps_per_turn].turns(tower / steps_per_turn);
        ++endings_[length];
        if (!turns.empty()) turns[first + tower] = length;
      }
    }
  }

  void add_to(std::span<int64_t> histogram, RowTally& tally) const {
    MoveCounts counts(point_.rows, towers_);
    int64_t playing = towers_;
    for (int64_t turn = 0; playing > 0; ++turn) {
      histogram[turn] += endings_[turn];
      playing -= endings_[turn];
      counts.add_to(tally.after(turn));
      for (size_t squad = 0; squad < squad_turns_.size(); ++squad) {
        if (turn >= squad_turns_[squad]) continue;
        const std::span<const StepShorts> steps = log_of(squad / squads_per_plane)[turn].steps;
        const size_t first_step = squad % squads_per_plane * steps_per_squad;
#pragma GCC unroll 1
        for (const StepShorts& step : steps.subspan(first_step, steps_per_squad)) {
          counts.count(step);
        }
      }
      if (turn % 3 == 2) counts.add_row(point_.rows + turn / 3, playing);
    }
  }

 private:
  LoggedTurn* log_of(int64_t plane) const { return &log_[plane * turns_in_log_]; }

  void play_plane(Range towers, StepGames* steps, LoggedTurn* log) {
    const int64_t rows = point_.rows;
    for (int step = 0; step < steps_per_turn; ++step) {
      steps[step].start(point_, towers, step, &lists_[step * entries_per_tower(rows)]);
    }
    Generators side_bits, pick_bits;
    side_bits.seed(point_.key, group_sides, towers.begin);
    pick_bits.seed(point_.key, group_picks, towers.begin);
    const Plane present = first_towers(towers.size());
    for (int64_t row = 0; row < rows; ++row) {
      const Plane sides =
          draw_sides(point_, side_bits, SideCounters(row), towers.begin, row, present);
      for (int step = 0; step < steps_per_turn; ++step) {
        steps[step].set_starting_row(point_, row, sides);
      }
    }

    std::array<int64_t, squads_per_plane> played{};
    for (int64_t turn = 0; std::ranges::max(played) == turn; turn += turns_ahead) {
      PlaneWords sides[turns_ahead / 3];
      for (int i = 0; i < turns_ahead / 3; ++i) {
        const int64_t row = rows + turn / 3 + i;
        sides[i].store(
            draw_sides(point_, side_bits, SideCounters(row), towers.begin, row, present));
      }
      for (int64_t ahead = turn; ahead < turn + turns_ahead; ++ahead) {
        draw_picks(pick_bits, PickCounters(ahead), log[ahead]);
      }
      for (int squad = 0; squad < squads_per_plane; ++squad) {
        if (played[squad] < turn) continue;
        with_step_picker(point_, first_full(rows), [&](const auto& picker) HWY_ATTR {
          played[squad] = play_squad(picker, turn, sides, squad * steps_per_squad, steps, log);
        });
      }
    }
    squad_turns_.insert(squad_turns_.end(), played.begin(), played.end());
  }

  const RandomPoint& point_;
  int64_t turns_in_log_;            // for each plane
  std::vector<StepEntries> lists_;  // of one plane
  std::unique_ptr<LoggedTurn[]> log_;
  int64_t towers_ = 0;
  std::vector<int64_t> squad_turns_;  // how many each has logged
  std::vector<int64_t> endings_;      // how many games have each length
};

}  // namespace

void tally_unordered_rows(const RandomPoint& point, Range towers, LengthTally lengths,
                          RowTally& tally) {
  Batch batch(point, std::min(towers.size(), towers_per_batch));
  for (int64_t first = towers.begin; first < towers.end; first += towers_per_batch) {
    batch.play({first, std::min(first + towers_per_batch, towers.end)},
               lengths.without_first(first - towers.begin).turns);
    batch.add_to(lengths.histogram, tally);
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
