// Physical games with a tower in each lane.
//
// The towers of a batch are all on the same turn, so they have the same height and draw the same
// sequence of random numbers, and nearly everything is a vector operation. The exceptions are
// taking the block out, since each tower has its own row, and the literal check of a tower that
// both the screen (screen-inl.hpp) and the survey (falling_row-inl.hpp) leave in doubt. When a game
// ends, the batch's last tower moves into its lane, so that vectors stay full although games differ
// in length.
//
// Uneven blocks and skilled players add steps to a turn (resting-inl.hpp, careful-inl.hpp), which a
// model that has neither skips.
#include "games/jenga/physical/kernel.hpp"

#include <algorithm>
#include <bit>
#include <memory>
#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "games/jenga/physical/kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "games/jenga/physical/checking-inl.hpp"
#include "games/jenga/physical/picking-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace parlour::jenga::physical::HWY_NAMESPACE {
namespace {

// More would waste fewer lanes, but no longer stay in the cache.
constexpr int vectors_in_batch = 8;
// A batch of lower towers takes well under 0.1 s.
constexpr int least_layers_to_poll = 40;

HWY_INLINE int slot_taken(const Towers& towers, int lane) {
  const LaneRow& row = towers.rows[towers.turn.row[lane]];
  const bool first_is_gone = std::bit_cast<uint32_t>(row.mass[0][lane]) == 0;
  return towers.turn.slot[lane] | (first_is_gone ? 2 : 0);
}

// The part of taking a block that uneven blocks add. It cancels a loose one's drag.
void take_uneven_blocks(int live_lanes, Towers& towers) {
  LaneTurn& turn = towers.turn;
  for (int lane = 0; lane < live_lanes; ++lane) {
    UnevenRow& row = towers.uneven[turn.row[lane]];
    const int slot = slot_taken(towers, lane);
    turn.excess_in_hand[lane] = std::exchange(row.excess[slot][lane], missing);
    turn.drag[lane] *= static_cast<float>(~row.loose[lane] >> slot & 1);
    for (const int each : {0, 1, 2}) turn.thinned.excess[each][lane] = row.excess[each][lane];
  }
}

void rest_thinned_rows(const Model& model, int live_lanes, Towers& towers) {
  UnevenRow& thinned = towers.turn.thinned;
  rest(thinned, towers.turn.row.get(), model.clearance);
  for (int lane = 0; lane < live_lanes; ++lane) {
    UnevenRow& row = towers.uneven[towers.turn.row[lane]];
    towers.state.loose[lane] += (thinned.loose[lane] & -one_loose) - (row.loose[lane] & -one_loose);
    row.slope[lane] = thinned.slope[lane];
    row.loose[lane] = thinned.loose[lane];
  }
}

void take_blocks(int live_lanes, Towers& towers) {
  LaneTurn& turn = towers.turn;
  const auto leaves_a_side = hn::And(hn::Eq(turn.kind_before.get(), hn::Set(ints, full_row)),
                                     hn::Ne(turn.slot.get(), hn::Set(ints, 1)));
  turn.kind_after.set(hn::IfThenElseZero(leaves_a_side, hn::Set(ints, side_gone_row)));
  towers.state.movable.add(hn::Sub(turn.kind_after.get(), turn.kind_before.get()));
  for (int lane = 0; lane < live_lanes; ++lane) {
    LaneRow* const row = towers.rows + turn.row[lane];
    turn.mass_in_hand[lane] = std::exchange(row->mass[slot_taken(towers, lane)][lane], 0.F);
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

// The part of laying a block that uneven blocks add. A row that it completes frees the one below.
void lay_uneven_block(const Model& model, int turn_number, const LaneMasses& laid, Towers& towers) {
  const int top = model.layers + turn_number / 3;
  UnevenRow& row = towers.uneven[top];
  for (int slot = 0; slot < 3; ++slot) {
    const Floats before = turn_number % 3 == 0 ? hn::Set(floats, missing) : row.excess[slot].get();
    row.excess[slot].set(hn::IfThenElse(hn::Gt(laid[slot].get(), hn::Zero(floats)),
                                        towers.turn.excess_in_hand.get(), before));
  }
  if (turn_number % 3 != 2) return;
  rest(row, hn::Set(ints, top), model.clearance);
  towers.state.loose.add(loose_count(towers.uneven[top - 1].loose.get()));
}

HWY_NOINLINE void check_and_lay(const Model& model, int turn_number, int live_lanes, Towers& towers,
                                Scratch& scratch) {
  const int top = model.layers + turn_number / 3;
  LaneTurn& turn = towers.turn;
  note_offset(towers.state, turn.dragged_offset);
  if (model.player_at(turn_number) == Player::careful && turn_number % 3 != 2) {
    pick_slots_carefully(top, live_lanes, towers, scratch);
  }
  LaneMasses laid;
  choose_slot(towers.rows[top], turn, laid);
  if (towers.uneven != nullptr) lay_uneven_block(model, turn_number, laid, towers);
  auto [before, after] = screen(top, first_lanes(live_lanes), laid, towers, scratch);

  turn.fallen_lanes = 0;
  if (before != 0)
    check(model, before, turn.tilts[0], height_at(model, turn_number), towers, scratch);
  for (int slot = 0; slot < 3; ++slot) towers.rows[top].mass[slot].add(laid[slot].get());
  after &= ~turn.fallen_lanes;
  if (after != 0) check(model, after, turn.tilts[1], top + 1, towers, scratch);
  if (turn_number % 3 == 2) towers.state.movable.add(hn::Set(ints, full_row));
}

HWY_NOINLINE void play_batch(const Model& model, int64_t first_tower, std::span<Towers> batch,
                             Scratch& scratch, std::span<Ending> endings, Looseness& looseness) {
  const int lanes = lane_count();
  const bool is_uneven = batch[0].uneven != nullptr;
  int live = static_cast<int>(endings.size());
  const auto live_lanes = [&](int vector) { return std::min(lanes, live - vector * lanes); };
  for (int i = 0; i * lanes < live; ++i) {
    const int place = i * lanes;
    build_towers(model, first_tower, place, batch[i]);
    if (is_uneven) draw_thicknesses(model, first_tower + place, live_lanes(i), batch[i], looseness);
  }
  for (int turn = 0; live > 0; ++turn) {
    const int top = model.layers + turn / 3;
    const int vectors = (live + lanes - 1) / lanes;
    scratch.turns.step_to(turn, 1);
    // Each step runs through the batch, so that no vector is loaded just after a store to one lane.
    for (int i = 0; i < vectors; ++i) draw_turn(model, turn, batch[i]);
    if (model.player_at(turn) == Player::careful) {
      for (int i = 0; i < vectors; ++i)
        pick_blocks_carefully(model, turn, live_lanes(i), batch[i], scratch);
    }
    if (is_uneven) {
      for (int i = 0; i < vectors; ++i) take_uneven_blocks(live_lanes(i), batch[i]);
      for (int i = 0; i < vectors; ++i) rest_thinned_rows(model, live_lanes(i), batch[i]);
    }
    for (int i = 0; i < vectors; ++i) take_blocks(live_lanes(i), batch[i]);
    for (int i = 0; i < vectors; ++i) check_and_lay(model, turn, live_lanes(i), batch[i], scratch);
    // Downwards, so that the last tower is always one that plays on.
    for (int i = vectors - 1; i >= 0; --i) {
      Towers& towers = batch[i];
      const uint32_t fallen = towers.turn.fallen_lanes;
      uint32_t ended = fallen | lane_bits(hn::Eq(towers.state.movable.get(), hn::Zero(ints)));
      for (ended &= first_lanes(live_lanes(i)); ended != 0; ended ^= std::bit_floor(ended)) {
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

Looseness play_in_lanes(const Model& model, int64_t first_tower, std::span<Ending> endings,
                        const Poll& poll) {
  const int64_t towers = std::ssize(endings);
  const int64_t vectors = std::min<int64_t>(vectors_in_batch, divide_up(towers, lane_count()));
  const int most_rows = 3 * model.layers;  // the table's stand-in included
  const auto rows = std::make_unique_for_overwrite<LaneRow[]>(vectors * most_rows);
  std::vector<Towers> batch(vectors);
  for (int64_t i = 0; i < vectors; ++i) batch[i].rows = &rows[i * most_rows + 1];
  Scratch scratch{.copy = std::vector<Row>(most_rows)};
  std::vector<UnevenRow> uneven;
  Looseness looseness{};
  if (model.thickness_sd > 0 || model.has_careful_player()) {
    uneven.resize(vectors * most_rows);
    for (int64_t i = 0; i < vectors; ++i) batch[i].uneven = &uneven[i * most_rows];
    scratch.leaning.resize(most_rows);
    if (model.has_careful_player()) scratch.careful.emplace(model, most_rows);
  } else {
    looseness[looseness_of(0)] = towers * (model.layers - 1);
  }

  const int64_t batch_size = vectors * lane_count();
  PollParts polls(poll, static_cast<double>(towers));
  for (int64_t done = 0; done < towers; done += batch_size) {
    const int64_t size = std::min(batch_size, towers - done);
    if (model.layers >= least_layers_to_poll) {
      scratch.turns = Pacer(polls.next(static_cast<double>(size)), 6 * model.layers, 1);
    }
    play_batch(model, first_tower + done, batch, scratch, endings.subspan(done, size), looseness);
  }
  return looseness;
}

}  // namespace parlour::jenga::physical::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace parlour::jenga::physical {
HWY_EXPORT(play_in_lanes);

Looseness play_towers(const Model& model, int64_t first_tower, std::span<Ending> endings,
                      const Poll& poll) {
  if (model.layers > 1)
    return HWY_DYNAMIC_DISPATCH(play_in_lanes)(model, first_tower, endings, poll);
  std::fill(endings.begin(), endings.end(), Ending{});  // no row is playable
  return {};
}

}  // namespace parlour::jenga::physical
#endif
