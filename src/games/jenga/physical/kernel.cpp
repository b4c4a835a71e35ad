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
#include <optional>
#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "games/jenga/physical/kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "games/jenga/physical/careful-inl.hpp"
#include "games/jenga/physical/falling_row-inl.hpp"
#include "games/jenga/physical/screen-inl.hpp"
#include "games/jenga/physical/tower_random-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace parlour::jenga::physical::HWY_NAMESPACE {
namespace {

// More would waste fewer lanes, but no longer stay in the cache.
constexpr int vectors_in_batch = 8;
// A batch of lower towers takes well under 0.1 s.
constexpr int least_layers_to_poll = 40;
static_assert(3 * most_layers < side_gone_row / 2, "sums of kinds must not overflow");
static_assert((3 * most_layers << loose_row_shift) < one_loose, "a loose word must hold any row");

// What a tower carries from turn to turn, besides its rows.
struct LaneState {
  LaneRandom random;
  PerLane<int32_t> tower;    // its place in the batch
  PerLane<int32_t> movable;  // the sum of its rows' kinds
  PerLane<int32_t> loose;    // the loose blocks of its playable rows, in units of one_loose
  PerLane<float> largest_offset;
};

struct LaneTurn {
  PerLane<int32_t> row;
  PerLane<int32_t> slot;  // of a row with a side gone, 0 may stand for the other side
  PerLane<int32_t> kind_before;
  PerLane<int32_t> kind_after;
  PerLane<float> drag;
  PerLane<int32_t> free_slots_to_skip;
  std::array<LanePair, 2> tilts;
  PerLane<float> mass_in_hand;
  PerLane<float> excess_in_hand;
  PerLane<float> dragged_offset;
  UnevenRow thinned;  // the row that loses the block
  PerLane<int32_t> fall_row;
  uint32_t fallen_lanes;
};

// The towers of one vector.
struct Towers {
  LaneState state;
  LaneTurn turn;
  LaneRow* rows;
  UnevenRow* uneven;  // null if blocks are all alike and no player is careful
};

// What the vectors of a batch use in turn.
struct Scratch {
  std::vector<Row> copy;  // of one tower, for the literal rules
  std::vector<LaneRow> leaning;
  std::optional<CarefulPlayer> careful;
  Pacer turns{};  // polls only if the towers are tall
};

HWY_INLINE void note_offset(LaneState& state, const PerLane<float>& offset) {
  state.largest_offset.set(greater(state.largest_offset.get(), hn::Abs(offset.get())));
}

HWY_NOINLINE void build_towers(const Model& model, int64_t first_in_batch, int place,
                               Towers& towers) {
  LaneState state;
  state.random.seed(model.key, first_in_batch + place, play_stream);
  state.tower.set(hn::Iota(ints, place));
  state.movable.set(hn::Set(ints, (model.layers - 1) * full_row));
  state.loose.set(hn::Zero(ints));
  state.largest_offset.set(hn::Zero(floats));
  for (PerLane<float>& table : towers.rows[-1].mass) table.set(hn::Set(floats, 1));
  for (PerLane<float>& offset : towers.rows[0].offset) offset.set(hn::Zero(floats));
  for (int index = 0; index < model.layers; ++index) {
    LaneRow& row = towers.rows[index];
    state.random.normals(model.mass_sd, row.mass[0], row.mass[1]);
    state.random.normal(model.mass_sd, row.mass[2]);
    for (PerLane<float>& mass : row.mass) {
      mass.set(greater(hn::Add(hn::Set(floats, 1), mass.get()), hn::Set(floats, least_mass)));
    }
    if (index > 0) state.random.normals(model.placement_sd, row.offset);
    for (const PerLane<float>& offset : row.offset) note_offset(state, offset);
    row.kind.set(hn::Set(ints, full_row));
  }
  towers.state = state;
}

HWY_NOINLINE void draw_thicknesses(const Model& model, int64_t first_tower, int live_lanes,
                                   Towers& towers, Looseness& looseness) {
  LaneRandom random;
  random.seed(model.key, first_tower, thickness_stream);
  for (int index = 0; index < model.layers; ++index) {
    UnevenRow& row = towers.uneven[index];
    random.normals(model.thickness_sd, row.excess[0], row.excess[1]);
    random.normal(model.thickness_sd, row.excess[2]);
    rest(row, hn::Set(ints, index), model.clearance);
  }
  for (const UnevenRow& row : std::span(towers.uneven, model.layers - 1)) {
    towers.state.loose.add(loose_count(row.loose.get()));
    for (int lane = 0; lane < live_lanes; ++lane)
      ++looseness[looseness_of(row.loose[lane] & loose_slot_bits)];
  }
}

HWY_INLINE void pick_at_random(const Model& model, int playable_rows,
                               const PerLane<uint32_t>& kind_word, Words choice_word,
                               Words side_word, Towers& towers) {
  const PerLane<int32_t>& movable = towers.state.movable;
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
  const Ints rank = hn::Add(below(choice_word, choices), hn::Set(ints, 1));
  const Ints goal = hn::IfThenElse(is_full, rank, hn::ShiftLeft<16>(rank));
  Ints sum = hn::Zero(ints);
  Ints row = hn::Zero(ints);
  for (int index = 0; index < playable_rows; ++index) {
    sum = hn::Add(sum, towers.rows[index].kind.get());
    row = hn::Sub(row, hn::VecFromMask(ints, hn::Lt(hn::And(sum, half), goal)));
  }

  const auto is_side = hn::RebindMask(
      ints, hn::Lt(hn::ShiftRight<1>(side_word), hn::Set(words, model.side_threshold)));
  const Ints side = hn::ShiftLeft<1>(hn::And(hn::BitCast(ints, side_word), hn::Set(ints, 1)));
  LaneTurn& turn = towers.turn;
  turn.row.set(row);
  turn.slot.set(hn::IfThenElseZero(is_full, hn::IfThenElse(is_side, side, hn::Set(ints, 1))));
  turn.kind_before.set(
      hn::IfThenElse(is_full, hn::Set(ints, full_row), hn::Set(ints, side_gone_row)));
}

// Changes the pick of each tower that has a loose block.
HWY_INLINE void pick_loose(int playable_rows, Words choice_word, Towers& towers) {
  const Ints loose = hn::ShiftRight<16>(towers.state.loose.get());
  // Each row's word gets the loose blocks up to it, less those up to the chosen one. The least word
  // that is not negative is the chosen row's, and says whether another loose block follows in it.
  Ints surplus = hn::ShiftLeft<16>(hn::Not(below(choice_word, loose)));
  Words least = hn::Set(words, ~0U);
  for (int row = 0; row < playable_rows; ++row) {
    const Ints word = hn::Add(surplus, towers.uneven[row].loose.get());
    least = lesser(least, hn::BitCast(words, word));
    surplus = loose_count(word);
  }
  const Ints word = hn::BitCast(ints, least);
  const auto has = [&](int32_t bit) HWY_ATTR { return hn::TestBit(word, hn::Set(ints, bit)); };
  const Ints slot = hn::IfThenZeroElse(
      has(one_loose), hn::ShiftRight<1>(hn::And(word, hn::Set(ints, loose_slot_bits))));
  const Ints row = hn::ShiftRight<loose_row_shift>(hn::And(word, hn::Set(ints, one_loose - 1)));
  const Ints kind =
      hn::IfThenElse(has(loose_in_full_row), hn::Set(ints, full_row), hn::Set(ints, side_gone_row));

  const auto has_loose = hn::Gt(loose, hn::Zero(ints));
  LaneTurn& turn = towers.turn;
  turn.row.set(hn::IfThenElse(has_loose, row, turn.row.get()));
  turn.slot.set(hn::IfThenElse(has_loose, slot, turn.slot.get()));
  turn.kind_before.set(hn::IfThenElse(has_loose, kind, turn.kind_before.get()));
}

// Draws all of a turn's random numbers, makes the picks that are left to chance, and opens a new
// top row if the turn needs one.
HWY_NOINLINE void draw_turn(const Model& model, int turn_number, Towers& towers) {
  const int top = model.layers + turn_number / 3;
  LaneRandom random = towers.state.random;
  LaneTurn& turn = towers.turn;
  PerLane<uint32_t> kind_word;
  kind_word.set(random.word());
  const Words choice_word = random.word();
  const Words side_word = random.word();
  const Player player = model.player_at(turn_number);
  if (player != Player::careful)
    pick_at_random(model, top - 1, kind_word, choice_word, side_word, towers);
  if (player == Player::feeling && towers.uneven != nullptr)
    pick_loose(top - 1, choice_word, towers);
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

// The lowest `count` rows of one tower.
HWY_INLINE std::span<Row> copy_tower(const Towers& towers, int lane, int count, Scratch& scratch) {
  const std::span<Row> copy(scratch.copy.data(), count);
  for (int index = 0; index < count; ++index) {
    const LaneRow& row = towers.rows[index];
    copy[index].mass = {row.mass[0][lane], row.mass[1][lane], row.mass[2][lane]};
    copy[index].offset = {row.offset[0][lane], row.offset[1][lane]};
  }
  if (towers.uneven == nullptr) return copy;
  for (int index = 0; index < count; ++index) {
    for (const int slot : {0, 1, 2})
      copy[index].excess[slot] = towers.uneven[index].excess[slot][lane];
  }
  lean_rows(copy);
  return copy;
}

// The rows that have a block before the turn's block is laid.
int height_at(const Model& model, int turn_number) { return model.layers + (turn_number + 2) / 3; }

HWY_INLINE LaneMask offsets_below(float limit, const Towers& towers) {
  return hn::RebindMask(ints, hn::Lt(towers.state.largest_offset.get(), hn::Set(floats, limit)));
}

HWY_INLINE LaneMask lanes_to_survey(const Towers& towers, int live_lanes) {
  return hn::And(offsets_below(largest_surveyed_offset, towers), hn::FirstN(ints, live_lanes));
}

HWY_INLINE Surveyed<float> surveyed_up_to(int top, const Towers& towers) {
  const bool is_crooked = !hn::AllTrue(ints, offsets_below(block_width, towers));
  return {towers.rows, towers.uneven, top, 0, is_crooked};
}

uint32_t lanes_left_in_doubt(const PerLane<int32_t>& chosen, int live_lanes) {
  return lane_bits(hn::Eq(chosen.get(), hn::Set(ints, in_doubt))) & first_lanes(live_lanes);
}

HWY_NOINLINE void pick_blocks_carefully(const Model& model, int turn_number, int live_lanes,
                                        Towers& towers, Scratch& scratch) {
  const int playable = model.layers - 1 + turn_number / 3;
  const int height = height_at(model, turn_number);
  PerLane<int32_t> chosen =
      scratch.careful->choose_block(surveyed_up_to(height - 1, towers), playable,
                                    towers.state.loose.get(), lanes_to_survey(towers, live_lanes));
  for (uint32_t lanes = lanes_left_in_doubt(chosen, live_lanes); lanes != 0; lanes &= lanes - 1) {
    const int lane = std::countr_zero(lanes);
    const std::span<Row> rows = copy_tower(towers, lane, height, scratch);
    const Move move = careful_block(model, rows, legal_moves(rows.first(playable)));
    chosen[lane] = 4 * move.row + move.slot;
    scratch.turns.step_to(turn_number, 1);
  }
  LaneTurn& turn = towers.turn;
  turn.row.set(hn::ShiftRight<2>(chosen.get()));
  turn.slot.set(hn::And(chosen.get(), hn::Set(ints, 3)));
  for (int lane = 0; lane < live_lanes; ++lane) {
    turn.kind_before[lane] = towers.rows[turn.row[lane]].kind[lane];
  }
}

HWY_NOINLINE void pick_slots_carefully(int top, int live_lanes, Towers& towers, Scratch& scratch) {
  LaneTurn& turn = towers.turn;
  PerLane<int32_t> slots = scratch.careful->choose_slot(
      surveyed_up_to(top, towers), turn.mass_in_hand, lanes_to_survey(towers, live_lanes));
  for (uint32_t lanes = lanes_left_in_doubt(slots, live_lanes); lanes != 0; lanes &= lanes - 1) {
    const int lane = std::countr_zero(lanes);
    slots[lane] = careful_slot(copy_tower(towers, lane, top + 1, scratch), turn.mass_in_hand[lane]);
  }
  turn.free_slots_to_skip.set(hn::Zero(ints));
  for (const int lower : {0, 1}) {
    const auto is_free =
        hn::RebindMask(ints, hn::Eq(towers.rows[top].mass[lower].get(), hn::Zero(floats)));
    const auto is_skipped = hn::And(is_free, hn::Gt(slots.get(), hn::Set(ints, lower)));
    turn.free_slots_to_skip.add(hn::IfThenElseZero(is_skipped, hn::Set(ints, 1)));
  }
}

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

// Checks the lowest `height` rows, in the lanes whose bits are set.
HWY_NOINLINE void check(const Model& model, uint32_t lanes, const LanePair& tilt, int height,
                        Towers& towers, Scratch& scratch) {
  Verdicts verdicts = find_falling_rows(model, surveyed_up_to(height - 1, towers), tilt);
  const uint32_t surveyed =
      lane_bits(lanes_to_survey(towers, lane_count())) & ~verdicts.lanes_in_doubt;
  const uint32_t fallen = lane_bits(hn::Ne(verdicts.fall_row.get(), hn::Set(ints, no_fall)));
  LaneTurn& turn = towers.turn;
  for (lanes &= fallen | ~surveyed; lanes != 0; lanes &= lanes - 1) {
    const int lane = std::countr_zero(lanes);
    turn.fall_row[lane] = (surveyed >> lane & 1) != 0
                              ? verdicts.fall_row[lane]
                              : falling_row(copy_tower(towers, lane, height, scratch),
                                            {tilt[0][lane], tilt[1][lane]});
    if (turn.fall_row[lane] != no_fall) turn.fallen_lanes |= 1U << lane;
  }
}

// For each check of a turn, the live lanes that need it.
HWY_INLINE std::array<uint32_t, 2> screen(int top, uint32_t live, const LaneMasses& laid,
                                          const Towers& towers, Scratch& scratch) {
  // The screen passes no tower that is this crooked, and one tower costs as much to check as all.
  const Floats largest_offset = towers.state.largest_offset.get();
  if ((sign_bits(hn::Sub(hn::Set(floats, block_width / 2), largest_offset)) & live) != 0)
    return {live, live};

  const LaneRow* leaning = towers.rows;
  Floats largest_lean = hn::Zero(floats);
  if (towers.uneven != nullptr) {
    largest_lean = lean_offsets(towers.rows, towers.uneven, top, scratch.leaning.data());
    leaning = scratch.leaning.data();
  }
  const auto [before, after] = lanes_in_doubt(towers.rows, top, laid, towers.turn.tilts,
                                              largest_offset, largest_lean, leaning);
  return {before & live, after & live};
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
  if (from.uneven == nullptr) return;
  move(from.state.loose, to.state.loose);
  for (int index = 0; index <= top; ++index) {
    const UnevenRow& source = from.uneven[index];
    UnevenRow& target = to.uneven[index];
    for (int slot = 0; slot < 3; ++slot) move(source.excess[slot], target.excess[slot]);
    move(source.slope, target.slope);
    move(source.loose, target.loose);
  }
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
