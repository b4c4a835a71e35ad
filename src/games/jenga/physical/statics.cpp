#include "games/jenga/physical/statics.hpp"

#include <algorithm>
#include <cmath>

namespace parlour::jenga::physical {
namespace {

// Some top rows of a tower, as one body. Moments are about the centre of the lowest one's
// underside.
struct Load {
  double mass = 0;
  double height_moment = 0;
  double x_moment = 0;
  double y_moment = 0;

  // Adds the next row down.
  void add(std::span<const Row> rows, int row) {
    if (row + 1 < std::ssize(rows)) {
      x_moment += mass * rows[row + 1].offset[0];
      y_moment += mass * rows[row + 1].offset[1];
      height_moment += mass * block_height;
    }
    const auto [first, centre, last] = rows[row].mass;
    const double row_mass = double{first} + centre + last;
    const double row_moment = (double{last} - first) * block_width;
    if (rows[row].lean != std::array<double, 2>{}) {
      const double leaning = mass * block_height + row_mass * (block_height / 2);
      x_moment += rows[row].lean[0] * leaning;
      y_moment += rows[row].lean[1] * leaning;
    }
    mass += row_mass;
    height_moment += row_mass * (block_height / 2);
    if (across_axis(row) == 0) {
      x_moment += row_moment;
    } else {
      y_moment += row_moment;
    }
  }
};

// The outer edges of a set of slots, in which slot i is bit i.
constexpr std::array<Interval, 8> outlines{{
    {0, 0},          // ...
    {-37.5, -12.5},  // #..
    {-12.5, 12.5},   // .#.
    {-37.5, 12.5},   // ##.
    {12.5, 37.5},    // ..#
    {-37.5, 37.5},   // #.#
    {-12.5, 37.5},   // .##
    {-37.5, 37.5},   // ###
}};

// The stretch across `row` in which its blocks touch a crosswise block centred at `middle`.
inline Interval touching(const Row& row, double middle) {
  unsigned slots = 0;
  for (const int slot : {0, 1, 2}) slots |= unsigned{row.mass[slot] > 0} << slot;
  if (std::abs(middle) >= block_width) {  // then some blocks are out of its reach
    for (const int slot : {0, 1, 2}) {
      const double distance = std::abs(slot_centre(slot) - middle);
      if (distance >= (block_length + block_width) / 2) slots &= ~(1U << slot);
    }
  }
  return {std::max(outlines[slots].low, middle - block_length / 2),
          std::min(outlines[slots].high, middle + block_length / 2)};
}

inline Support support_under(std::span<const Row> rows, Pair tilt, int row, const Load& load) {
  const double shift = rows[row].offset[along_axis(row)];
  const Interval below =
      row == 0 ? Interval{-block_length / 2, block_length / 2} : touching(rows[row - 1], shift);
  const Interval along{below.low - shift, below.high - shift};
  const Interval across = touching(rows[row], -rows[row].offset[across_axis(row)]);
  return {.contact = along_axis(row) == 0 ? std::array{along, across} : std::array{across, along},
          .line = {(load.x_moment + tilt[0] * load.height_moment) / load.mass,
                   (load.y_moment + tilt[1] * load.height_moment) / load.mass}};
}

}  // namespace

double Support::margin() const {
  return std::min({line[0] - contact[0].low, contact[0].high - line[0], line[1] - contact[1].low,
                   contact[1].high - line[1]});
}

Support support_of(std::span<const Row> rows, Pair tilt, int row) {
  Load load;
  for (int upper = static_cast<int>(rows.size()) - 1; upper >= row; --upper) load.add(rows, upper);
  return support_under(rows, tilt, row, load);
}

double least_margin(std::span<const Row> rows, Pair tilt) {
  double least = block_length;
  Load load;
  for (int row = static_cast<int>(rows.size()) - 1; row >= 0; --row) {
    load.add(rows, row);
    least = std::min(least, support_under(rows, tilt, row, load).margin());
  }
  return least;
}

int falling_row(std::span<const Row> rows, Pair tilt) {
  int lowest = no_fall;
  Load load;
  for (int row = static_cast<int>(rows.size()) - 1; row >= 0; --row) {
    load.add(rows, row);
    if (!support_under(rows, tilt, row, load).holds()) lowest = row;
  }
  return lowest;
}

}  // namespace parlour::jenga::physical
