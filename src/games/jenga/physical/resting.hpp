// How the blocks above rest on a row whose blocks differ in thickness, by the literal rule. They
// lie across its flat tops like straight edges, so they touch its thickest blocks and may slope.
#pragma once

#include <algorithm>
#include <limits>

#include "games/jenga/physical/statics.hpp"

namespace parlour::jenga::physical {

// The thickness of a block that is not there.
inline constexpr float missing = -std::numeric_limits<float>::infinity();

struct Resting {
  float slope = 0;             // radians; positive if the rows above lean towards slot 2
  std::array<float, 3> gap{};  // over each block, in mm
};

// `tops` are the thicknesses of a row that has its centre or both its sides, less any one amount.
inline Resting resting_on(const std::array<float, 3>& tops) {
  const auto [first, centre, last] = tops;
  const float thicker = std::max(first, last);
  const float thinner = std::min(first, last);
  if (centre >= thicker) return {0, {centre - first, 0, centre - last}};

  const float middle = (first + last) / 2;
  if (centre <= middle) return {(first - last) / (2 * block_width), {0, middle - centre, 0}};

  const float fall = (thicker - centre) / block_width;
  const float gap = 2 * centre - thicker - thinner;
  return first > last ? Resting{fall, {0, 0, gap}} : Resting{-fall, {gap, 0, 0}};
}

Resting resting_on(const Row& row);

bool is_loose(const Row& row, int slot, float clearance);

// Sets each row's lean to the sum of the slopes on the rows below it.
void lean_rows(std::span<Row> rows);

// Full rows, counted by what is loose in them.
inline constexpr std::array looseness_names{"none", "one_side", "centre", "both_sides"};
using Looseness = std::array<int64_t, looseness_names.size()>;

// Where in Looseness a full row is counted. Bit i of `loose_slots` is set if slot i is loose.
constexpr int looseness_of(int loose_slots) {
  constexpr std::array<int8_t, 6> places{0, 1, 2, -1, 1, 3};  // never the centre and a side
  return places[loose_slots];
}

// Of all rows but the top one, which are the playable rows of a tower that nobody has touched.
Looseness count_looseness(std::span<const Row> rows, float clearance);

}  // namespace parlour::jenga::physical
