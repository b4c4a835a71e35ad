// The players' picks of a block and of a slot, for the towers of one vector.

// Highway includes this file once for each target.
#if defined(PARLOUR_JENGA_PHYSICAL_PICKING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PARLOUR_JENGA_PHYSICAL_PICKING_INL
#undef PARLOUR_JENGA_PHYSICAL_PICKING_INL
#else
#define PARLOUR_JENGA_PHYSICAL_PICKING_INL
#endif

#include <hwy/highway.h>

#include <bit>

#include "games/jenga/physical/towers-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace parlour::jenga::physical::HWY_NAMESPACE {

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
HWY_NOINLINE inline void draw_turn(const Model& model, int turn_number, Towers& towers) {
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

inline uint32_t lanes_left_in_doubt(const PerLane<int32_t>& chosen, int live_lanes) {
  return lane_bits(hn::Eq(chosen.get(), hn::Set(ints, in_doubt))) & first_lanes(live_lanes);
}

HWY_NOINLINE inline void pick_blocks_carefully(const Model& model, int turn_number, int live_lanes,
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

HWY_NOINLINE inline void pick_slots_carefully(int top, int live_lanes, Towers& towers,
                                              Scratch& scratch) {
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

}  // namespace parlour::jenga::physical::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
