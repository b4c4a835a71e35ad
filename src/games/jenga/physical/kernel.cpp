// Physical games with a tower in each lane.
//
// The towers of a batch are all on the same turn, so they have the same height and draw the same
// sequence of random numbers, and nearly everything is a vector operation. The exceptions are
// taking the block out, since each tower has its own row, and the literal check of a tower that the
// screen (screen-inl.hpp) leaves in doubt. When a game ends, the batch's last tower moves into its
// lane, so that vectors stay full although games differ in length.
#include "games/jenga/physical/kernel.hpp"

#include <algorithm>
#include <bit>
#include <memory>
#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "games/jenga/physical/kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "games/jenga/physical/screen-inl.hpp"
#include "games/jenga/physical/tower_random-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace parlour::jenga::physical::HWY_NAMESPACE {
namespace {

// More would waste fewer lanes, but no longer stay in the cache.
constexpr int vectors_in_batch = 8;
static_assert(3 * most_layers < side_gone_row / 2, "sums of kinds must not overflow");

// What a tower carries from turn to turn, besides its rows.
struct LaneState {
  LaneRandom random;
  PerLane<int32_t> tower;    // its place in the batch
  PerLane<int32_t> movable;  // the sum of its rows' kinds
  PerLane<float> largest_offset;
};

struct LaneTurn {
  PerLane<int32_t> row;
  PerLane<int32_t> slot;  // of a row with a side gone, 0 stands for the other side
  PerLane<int32_t> kind_after;
  PerLane<float> drag;
  PerLane<int32_t> free_slots_to_skip;
  std::array<LanePair, 2> tilts;
  PerLane<float> mass_in_hand;
  PerLane<float> dragged_offset;
  PerLane<int32_t> fall_row;
  uint32_t fallen_lanes;
};

// The towers of one vector.
struct Towers {
  LaneState state;
  LaneTurn turn;
  LaneRow* rows;
};

HWY_INLINE void note_offset(LaneState& state, const PerLane<float>& offset) {
  state.largest_offset.set(hn::Max(state.largest_offset.get(), hn::Abs(offset.get())));
}

void build_towers(const Model& model, int64_t first_in_batch, int place, Towers& towers) {
  LaneState state;
  state.random.seed(model.key, first_in_batch + place);
  state.tower.set(hn::Iota(ints, place));
  state.movable.set(hn::Set(ints, (model.layers - 1) * full_row));
  state.largest_offset.set(hn::Zero(floats));
  for (PerLane<float>& table : towers.rows[-1].mass) table.set(hn::Set(floats, 1));
  for (PerLane<float>& offset : towers.rows[0].offset) offset.set(hn::Zero(floats));
  for (int index = 0; index < model.layers; ++index) {
    LaneRow& row = towers.rows[index];
    state.random.normals(model.mass_sd, row.mass[0], row.mass[1]);
    state.random.normal(model.mass_sd, row.mass[2]);
    for (PerLane<float>& mass : row.mass) {
      mass.set(hn::Max(hn::Add(hn::Set(floats, 1), mass.get()), hn::Set(floats, least_mass)));
    }
    if (index > 0) state.random.normals(model.placement_sd, row.offset);
    for (const PerLane<float>& offset : row.offset) note_offset(state, offset);
    row.kind.set(hn::Set(ints, full_row));
  }
  towers.state = state;
}

HWY_INLINE void pick_move(const Model& model, int playable_rows, LaneRandom& random,
                          Towers& towers) {
  const PerLane<int32_t>& movable = towers.state.movable;
  PerLane<uint32_t> kind_word;
  kind_word.set(random.word());
  PerLane<int32_t> picks_full;
  for (int lane = 0; lane < lane_count(); ++lane) {
    picks_full[lane] =
        model.picks_full_row(kind_word[lane], movable[lane] & 0xFFFF, movable[lane] >> 16) ? 1 : 0;
  }
  const auto is_full = hn::Gt(picks_full.get(), hn::Zero(ints));

  // The chosen row is the first at which the running sum of its kind reaches `goal`.
  const Ints half = hn::IfThenElse(is_full, hn::Set(ints, 0xFFFF), hn::Set(ints, ~0xFFFF));
  const Ints choices =
      hn::IfThenElse(is_full, hn::And(movable.get(), half), hn::ShiftRight<16>(movable.get()));
  const Ints rank = hn::Add(below(random.word(), choices), hn::Set(ints, 1));
  const Ints goal = hn::IfThenElse(is_full, rank, hn::ShiftLeft<16>(rank));
  Ints sum = hn::Zero(ints);
  Ints row = hn::Zero(ints);
  for (int index = 0; index < playable_rows; ++index) {
    sum = hn::Add(sum, towers.rows[index].kind.get());
    row = hn::Sub(row, hn::VecFromMask(ints, hn::Lt(hn::And(sum, half), goal)));
  }

  const Words side_word = random.word();
  const auto is_side = hn::RebindMask(
      ints, hn::Lt(hn::ShiftRight<1>(side_word), hn::Set(words, model.side_threshold)));
  const Ints side = hn::ShiftLeft<1>(hn::And(hn::BitCast(ints, side_word), hn::Set(ints, 1)));
  LaneTurn& turn = towers.turn;
  turn.row.set(row);
  turn.slot.set(hn::IfThenElseZero(is_full, hn::IfThenElse(is_side, side, hn::Set(ints, 1))));
  turn.kind_after.set(hn::IfThenElseZero(hn::And(is_full, is_side), hn::Set(ints, side_gone_row)));
  const Ints kind = hn::IfThenElse(is_full, hn::Set(ints, full_row), hn::Set(ints, side_gone_row));
  towers.state.movable.add(hn::Sub(turn.kind_after.get(), kind));
}

// Draws all of a turn's random numbers, and opens a new top row if the turn needs one.
void draw_turn(const Model& model, int turn_number, Towers& towers) {
  const int top = model.layers + turn_number / 3;
  LaneRandom random = towers.state.random;
  LaneTurn& turn = towers.turn;
  pick_move(model, top - 1, random, towers);
  random.normal(model.drag_sd, turn.drag);
  random.normals(model.tremor_sd, turn.tilts[0]);
  if (turn_number % 3 == 0) {
    LaneRow& row = towers.rows[top];
    random.normals(model.placement_sd, row.offset);
    for (const PerLane<float>& offset : row.offset) note_offset(towers.state, offset);
    for (PerLane<float>& mass : row.mass) mass.set(hn::Zero(floats));
    row.kind.set(hn::Set(ints, full_row));
  }
  turn.free_slots_to_skip.set(below(random.word(), hn::Set(ints, 3 - turn_number % 3)));
  random.normals(model.tremor_sd, turn.tilts[1]);
  towers.state.random = random;
}

void take_blocks(int live_lanes, Towers& towers) {
  LaneTurn& turn = towers.turn;
  for (int lane = 0; lane < live_lanes; ++lane) {
    LaneRow* const row = towers.rows + turn.row[lane];
    const bool first_is_gone = std::bit_cast<uint32_t>(row->mass[0][lane]) == 0;
    const int slot = turn.slot[lane] + (first_is_gone ? 2 : 0);
    turn.mass_in_hand[lane] = std::exchange(row->mass[slot][lane], 0.F);
    row->kind[lane] = turn.kind_after[lane];
    float& offset_above = row[1].offset[along_axis(turn.row[lane])][lane];
    offset_above += turn.drag[lane];
    turn.dragged_offset[lane] = offset_above;
  }
}

// The block in hand, in the slot of the top row that it goes to.
HWY_INLINE void choose_slot(const LaneRow& top_row, const LaneTurn& turn, LaneMasses& laid) {
  Ints to_skip = turn.free_slots_to_skip.get();
  for (int slot = 0; slot < 3; ++slot) {
    const auto is_free = hn::RebindMask(ints, hn::Eq(top_row.mass[slot].get(), hn::Zero(floats)));
    const auto is_chosen = hn::And(is_free, hn::Eq(to_skip, hn::Zero(ints)));
    laid[slot].set(hn::IfThenElseZero(hn::RebindMask(floats, is_chosen), turn.mass_in_hand.get()));
    to_skip = hn::Add(to_skip, hn::VecFromMask(ints, is_free));
  }
}

// Applies the literal rule to the lanes whose bits are set. `copy` has a Row for each row to check.
void check_literally(uint32_t lanes, const LanePair& tilt, std::span<Row> copy, Towers& towers) {
  LaneTurn& turn = towers.turn;
  for (; lanes != 0; lanes &= lanes - 1) {
    const int lane = std::countr_zero(lanes);
    for (size_t index = 0; index < copy.size(); ++index) {
      const LaneRow& row = towers.rows[index];
      copy[index] = {{row.mass[0][lane], row.mass[1][lane], row.mass[2][lane]},
                     {row.offset[0][lane], row.offset[1][lane]}};
    }
    turn.fall_row[lane] = falling_row(copy, {tilt[0][lane], tilt[1][lane]});
    if (turn.fall_row[lane] != no_fall) turn.fallen_lanes |= 1U << lane;
  }
}

void check_and_lay(int turn_number, int live_lanes, std::span<Row> copy, Towers& towers) {
  const int top = static_cast<int>(copy.size()) - 1;
  LaneTurn& turn = towers.turn;
  LaneMasses laid;
  choose_slot(towers.rows[top], turn, laid);
  note_offset(towers.state, turn.dragged_offset);
  const auto [before, after] =
      lanes_in_doubt(towers.rows, top, laid, turn.tilts, towers.state.largest_offset.get());

  const uint32_t live = (1U << live_lanes) - 1;
  turn.fallen_lanes = 0;
  check_literally(before & live, turn.tilts[0], turn_number % 3 == 0 ? copy.first(top) : copy,
                  towers);
  for (int slot = 0; slot < 3; ++slot) towers.rows[top].mass[slot].add(laid[slot].get());
  check_literally(after & live & ~turn.fallen_lanes, turn.tilts[1], copy, towers);
  if (turn_number % 3 == 2) towers.state.movable.add(hn::Set(ints, full_row));
}

void move_tower(const Towers& from, int from_lane, int top, Towers& to, int to_lane) {
  const auto move = [&](const auto& source, auto& target) { target[to_lane] = source[from_lane]; };
  for (int i = 0; i < 4; ++i) move(from.state.random.state[i], to.state.random.state[i]);
  move(from.state.tower, to.state.tower);
  move(from.state.movable, to.state.movable);
  move(from.state.largest_offset, to.state.largest_offset);
  for (int index = 0; index <= top; ++index) {
    const LaneRow& source = from.rows[index];
    LaneRow& target = to.rows[index];
    for (int slot = 0; slot < 3; ++slot) move(source.mass[slot], target.mass[slot]);
    for (int axis = 0; axis < 2; ++axis) move(source.offset[axis], target.offset[axis]);
    move(source.kind, target.kind);
  }
}

void play_batch(const Model& model, int64_t first_tower, std::span<Towers> batch,
                std::span<Row> copy, std::span<Ending> endings) {
  const int lanes = lane_count();
  int live = static_cast<int>(endings.size());
  for (int place = 0; place < live; place += lanes) {
    build_towers(model, first_tower, place, batch[place / lanes]);
  }
  for (int turn = 0; live > 0; ++turn) {
    const int top = model.layers + turn / 3;
    const int vectors = (live + lanes - 1) / lanes;
    const auto live_lanes = [&](int vector) { return std::min(lanes, live - vector * lanes); };
    // Each step runs through the batch, so that no vector is loaded just after a store to one lane.
    for (int i = 0; i < vectors; ++i) draw_turn(model, turn, batch[i]);
    for (int i = 0; i < vectors; ++i) take_blocks(live_lanes(i), batch[i]);
    for (int i = 0; i < vectors; ++i) {
      check_and_lay(turn, live_lanes(i), copy.first(top + 1), batch[i]);
    }
    // Downwards, so that the last tower is always one that plays on.
    for (int i = vectors - 1; i >= 0; --i) {
      Towers& towers = batch[i];
      const uint32_t fallen = towers.turn.fallen_lanes;
      uint32_t ended = fallen | lane_bits(hn::Eq(towers.state.movable.get(), hn::Zero(ints)));
      for (ended &= (1U << live_lanes(i)) - 1; ended != 0; ended ^= std::bit_floor(ended)) {
        const int lane = std::countr_zero(std::bit_floor(ended));
        endings[towers.state.tower[lane]] = (fallen >> lane & 1) != 0
                                                ? Ending{turn, towers.turn.fall_row[lane]}
                                                : Ending{turn + 1, no_fall};
        --live;
        move_tower(batch[live / lanes], live % lanes, top, towers, lane);
      }
    }
  }
}

}  // namespace

void play_in_lanes(const Model& model, int64_t first_tower, std::span<Ending> endings) {
  const int64_t towers = std::ssize(endings);
  const int64_t vectors = std::min<int64_t>(vectors_in_batch, divide_up(towers, lane_count()));
  const int most_rows = 3 * model.layers;  // the table's stand-in included
  const auto rows = std::make_unique_for_overwrite<LaneRow[]>(vectors * most_rows);
  std::vector<Towers> batch(vectors);
  for (int64_t i = 0; i < vectors; ++i) batch[i].rows = &rows[i * most_rows + 1];
  std::vector<Row> copy(most_rows);

  const int64_t batch_size = vectors * lane_count();
  for (int64_t done = 0; done < towers; done += batch_size) {
    play_batch(model, first_tower + done, batch, copy,
               endings.subspan(done, std::min(batch_size, towers - done)));
  }
}

}  // namespace parlour::jenga::physical::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace parlour::jenga::physical {
HWY_EXPORT(play_in_lanes);

void play_towers(const Model& model, int64_t first_tower, std::span<Ending> endings) {
  if (model.layers == 1) {  // no row is playable
    std::fill(endings.begin(), endings.end(), Ending{});
  } else {
    HWY_DYNAMIC_DISPATCH(play_in_lanes)(model, first_tower, endings);
  }
}

}  // namespace parlour::jenga::physical
#endif
