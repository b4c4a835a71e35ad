// The towers of one vector: what they hold, and how they are built, copied and moved between lanes.

// Highway includes this file once for each target.
#if defined(PARLOUR_JENGA_PHYSICAL_TOWERS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PARLOUR_JENGA_PHYSICAL_TOWERS_INL
#undef PARLOUR_JENGA_PHYSICAL_TOWERS_INL
#else
#define PARLOUR_JENGA_PHYSICAL_TOWERS_INL
#endif

#include <hwy/highway.h>

#include <optional>
#include <span>
#include <vector>

#include "games/jenga/physical/careful-inl.hpp"
#include "games/jenga/physical/kernel.hpp"
#include "games/jenga/physical/tower_random-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace parlour::jenga::physical::HWY_NAMESPACE {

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

HWY_NOINLINE inline void build_towers(const Model& model, int64_t first_in_batch, int place,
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

HWY_NOINLINE inline void draw_thicknesses(const Model& model, int64_t first_tower, int live_lanes,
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
inline int height_at(const Model& model, int turn_number) {
  return model.layers + (turn_number + 2) / 3;
}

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

inline void move_tower(const Towers& from, int from_lane, int top, Towers& to, int to_lane) {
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

}  // namespace parlour::jenga::physical::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
